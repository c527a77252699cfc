"""Fetching an encoder by name, from a hub of our own that is also the proxy for any other host."""

import os
import shutil
import subprocess
import sys
from functools import partial
from hashlib import sha1
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import torch
from safetensors.torch import load_file

SCRIPT = """
from ptnlp.network.config import TransformerConfig
from ptnlp.training.finetune.transformer import fetch_pretrained
print(len(fetch_pretrained(TransformerConfig("maker/tiny")).weights))
"""


def test_only_the_models_own_repository_is_asked_for(tmp_path, tiny_encoder):
    files = shutil.copytree(tiny_encoder, tmp_path / "hub/maker/tiny/resolve/main")
    (files.parent / ("0" * 40)).symlink_to(files)
    # BERTimbau has weights only in this older form, which transformers likes to have converted.
    torch.save(load_file(files / "model.safetensors"), files / "pytorch_model.bin")
    (files / "model.safetensors").unlink()
    asked = []

    class Hub(SimpleHTTPRequestHandler):
        def send_response(self, code, message=None):
            asked.append(self.path)
            super().send_response(code, message)
            self.send_header("X-Repo-Commit", "0" * 40)
            self.send_header("ETag", sha1(self.path.encode()).hexdigest())
            if code == 404:
                self.send_header("X-Error-Code", "EntryNotFound")

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Hub, directory=tmp_path / "hub")) as hub:
        Thread(target=hub.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{hub.server_port}"
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "HF_ENDPOINT": url}
        environment |= {"http_proxy": url, "https_proxy": url, "no_proxy": "127.0.0.1"}
        printed = subprocess.check_output([sys.executable, "-c", SCRIPT], env=environment)
        hub.shutdown()
    assert int(printed) > 30
    own = (
        "/maker/tiny/resolve/",
        "/api/models/maker/tiny/tree/",
        "/api/models/maker/tiny/revision",
    )
    assert [x for x in asked if not x.startswith(own) and x != "/api/models/maker/tiny"] == []
