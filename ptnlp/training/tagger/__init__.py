"""One run of `ptnlp-train`."""
