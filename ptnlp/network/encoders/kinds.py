"""The kinds of encoder, by the name that the settings give them."""

from ptnlp.network.config import EncoderConfig
from ptnlp.network.encoders.attention import AttentionEncoder
from ptnlp.network.encoders.base import Encoder
from ptnlp.network.encoders.collobert import SentenceNetwork, WindowNetwork
from ptnlp.network.encoders.convolution import GatedConvolutions
from ptnlp.network.encoders.recurrent import Recurrent

ENCODER_KINDS: dict[str, type[Encoder]] = {
    "bilstm": Recurrent,
    "bigru": Recurrent,
    "window": WindowNetwork,
    "sentence": SentenceNetwork,
    "attention": AttentionEncoder,
    "convolution": GatedConvolutions,
    "none": Encoder,
}


def build_encoder(config: EncoderConfig, *, input_width: int, late_width: int) -> Encoder:
    if late_width:
        return Recurrent(config, input_width=input_width, late_width=late_width)
    return ENCODER_KINDS[config.kind](config, input_width=input_width)
