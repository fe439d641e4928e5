"""Model files that another program has written by docs/formats.md, sound and unsound."""

import unittest

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save

from spar_case import ROOT, SparCase

ONNX = ("--format", "onnx", "--out", "out.onnx")


def crc32c(data: bytes) -> int:
    table = list(range(256))
    for _ in range(8):
        table = [(x >> 1) ^ (0x82F63B78 * (x & 1)) for x in table]
    crc = 0xFFFFFFFF
    for byte in data:
        crc = table[(crc ^ byte) & 0xFF] ^ (crc >> 8)
    return crc ^ 0xFFFFFFFF


def go9_with(fill: dict[str, float] | None = None, **changes: str) -> bytes:
    """The shipped network, with those tensors filled and that metadata, and its checksum right."""
    with safe_open(ROOT / "models/go9.safetensors", "numpy") as model:
        metadata = model.metadata() | {"probes": "0"} | changes
        names = sorted(name for name in list(model.keys()) if not name.startswith("probes."))
        tensors = {name: model.get_tensor(name) for name in names}
    for name, value in (fill or {}).items():
        tensors[name] = np.full_like(tensors[name], value)
    del metadata["crc32c"]
    pieces = [text.encode() for entry in sorted(metadata.items()) for text in entry]
    for name, tensor in tensors.items():
        pieces += [name.encode(), ",".join(map(str, tensor.shape)).encode(), tensor.tobytes()]
    checksum = crc32c(b"".join(piece + b"\0" for piece in pieces))
    return save(tensors, metadata | {"crc32c": f"{checksum:08x}"})


class ModelFile(SparCase):
    def refusal_of(self, contents: bytes, *options: str) -> str:
        (self.folder / "m.safetensors").write_bytes(contents)
        error = self.refusal("export", "m.safetensors", *options)
        self.assertEqual(list(self.folder.glob("out*")), [])
        self.assertEqual(error.count("\n"), 1, error)
        return error

    def test_spar_reads_a_file_that_python_wrote(self) -> None:
        (self.folder / "m.safetensors").write_bytes(go9_with(origin="Python, née here"))
        theirs, ours = (self.export(model, "--count", 2) for model in ("m.safetensors", "go9"))
        self.assertEqual(theirs, ours)

    def test_an_unsound_file_is_refused_with_its_name_and_the_cause(self) -> None:
        sound = go9_with()
        for contents, cause in (
            (sound[:-1], "truncated"),
            (sound[:-1] + bytes([sound[-1] ^ 1]), "checksum"),
            ((2**60).to_bytes(8, "little") + sound[8:], "header"),
            (go9_with(format_version="2"), "version 2"),
            (go9_with(feature_version="2"), "feature version 2"),
            (go9_with(game="chess"), "chess"),
            (go9_with(game="english"), "english"),
            (go9_with({"stem.conv": np.nan}), "stem.conv has a value that is not finite"),
        ):
            with self.subTest(cause):
                self.assertRegex(self.refusal_of(contents, *ONNX), f"m.safetensors: .*{cause}")

    def test_finite_weights_that_overflow_are_not_exported(self) -> None:
        huge = go9_with({"value.conv": 3e38, "value.act.scale": 3e38, "value.score": 3e38})
        katago = ("--game", "go19", "--format", "katago", "--out", "out.bin")
        for options in (ONNX, katago, ("--vectors", "out.jsonl")):
            with self.subTest(options):
                self.assertIn("overflow", self.refusal_of(huge, *options))


if __name__ == "__main__":
    unittest.main()
