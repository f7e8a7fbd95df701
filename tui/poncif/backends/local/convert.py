"""Turns Granite's published weights into an int8 CTranslate2 model, with numpy alone."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2 import specs
from numpy.typing import NDArray
from tokenizers import Tokenizer

Config = dict[str, Any]


class _Weights:
    """A safetensors file of bfloat16, which numpy has no type for."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with path.open("rb") as file:
            header_size = int.from_bytes(file.read(8), "little")
            self._entries = json.loads(file.read(min(header_size, path.stat().st_size)))
        self._start = 8 + header_size

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        entry = self._entries[f"model.{name}.weight"]
        first, last = entry["data_offsets"]
        halves = np.fromfile(self._path, "<u2", (last - first) // 2, offset=self._start + first)
        # A bfloat16 is the upper half of a float32.
        widened: NDArray[np.uint32] = np.left_shift(halves, 16, dtype=np.uint32)
        return widened.reshape(tuple(entry["shape"])).view(np.float32)


def convert(config_file: Path, tokenizer_file: Path, weights_file: Path, folder: Path) -> None:
    config = json.loads(config_file.read_bytes())
    spec = specs.TransformerDecoderModelSpec.from_config(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        num_heads_kv=config["num_key_value_heads"],
        activation=specs.Activation.SWISH,
        ffn_glu=True,
        rms_norm=True,
        rotary_dim=0,
        rotary_interleave=False,
        rotary_base=config["rope_theta"],
    )
    _fill_decoder(spec.decoder, _Weights(weights_file), config)
    tokenizer = Tokenizer.from_file(str(tokenizer_file)).compile()
    spec.register_vocabulary([tokenizer.id_to_token(id_) for id_ in range(config["vocab_size"])])
    end = tokenizer.id_to_token(config["eos_token_id"])
    spec.config.bos_token = spec.config.eos_token = spec.config.unk_token = end
    spec.config.layer_norm_epsilon = config["rms_norm_eps"]
    spec.validate()
    spec.optimize("int8")
    spec.save(str(folder))
    shutil.copyfile(tokenizer_file, folder / "tokenizer.json")


def _fill_decoder(decoder: Any, weights: _Weights, config: Config) -> None:
    """CTranslate2 has no logit or residual multiplier, so both are folded into the weights."""
    decoder.embeddings.weight = decoder.projection.weight = weights["embed_tokens"]
    decoder.scale_embeddings = np.float32(config["embedding_multiplier"])
    decoder.layer_norm.gamma = weights["norm"] / config["logits_scaling"]
    for index, layer in enumerate(decoder.layer):
        _fill_attention(layer.self_attention, weights, f"layers.{index}", config)
        _fill_feed_forward(layer.ffn, weights, f"layers.{index}", config)


def _fill_attention(attention: Any, weights: _Weights, layer: str, config: Config) -> None:
    inputs, output = attention.linear
    attention.layer_norm.gamma = weights[f"{layer}.input_layernorm"]
    attention.queries_scale = np.float32(config["attention_multiplier"])
    inputs.weight = np.concatenate([weights[f"{layer}.self_attn.{part}_proj"] for part in "qkv"])
    output.weight = weights[f"{layer}.self_attn.o_proj"] * config["residual_multiplier"]


def _fill_feed_forward(network: Any, weights: _Weights, layer: str, config: Config) -> None:
    gate, linear = np.split(weights[f"{layer}.shared_mlp.input_linear"], 2)
    output = weights[f"{layer}.shared_mlp.output_linear"]
    network.layer_norm.gamma = weights[f"{layer}.post_attention_layernorm"]
    network.linear_0.weight = gate
    network.linear_0_noact.weight = linear
    network.linear_1.weight = output * config["residual_multiplier"]
