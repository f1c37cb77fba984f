"""A net's weights to and from a model's arrays."""

from typing import Any

import msgspec
import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

import hwr
from hwr_reader.training.net import Reader, Shape


def weights_of(net: nn.Module) -> dict[str, NDArray[Any]]:
    """What training needs to go on from. Kernels are halved in size; statistics and biases need their range."""
    tensors = {name: tensor.half() if tensor.dim() > 1 else tensor for name, tensor in net.state_dict().items()}
    return {f"net/{name}": tensor.cpu().numpy().copy() for name, tensor in tensors.items() if tensor.dim()}


def load_weights(net: nn.Module, state: hwr.State) -> None:
    names = [name for name, tensor in net.state_dict().items() if tensor.dim()]
    net.load_state_dict({name: torch.tensor(state[f"net/{name}"]) for name in names}, strict=False)


def pack_reader(net: Reader) -> dict[str, NDArray[Any]]:
    shape = np.frombuffer(msgspec.json.encode(net.shape), np.uint8)
    return {"symbols": hwr.pack_texts(net.symbols), "net/shape": shape, **weights_of(net)}


def unpack_reader(state: hwr.State) -> Reader:
    try:
        net = Reader(hwr.unpack_texts(state["symbols"]), msgspec.json.decode(state["net/shape"].tobytes(), type=Shape))
        load_weights(net, state)
    except (KeyError, RuntimeError, msgspec.MsgspecError) as cause:
        raise hwr.ModelError(f"the model's weights for fine-tuning are missing or damaged: {cause}") from cause
    return net.eval()
