"""Which state of a pretrained model this machine has. Nothing is loaded or downloaded."""

from contextlib import suppress
from pathlib import Path

from ctn.neural.pretrained.embeddings import ENCODER
from ctn.util.files import checksum


def borrowed(argument: str) -> dict[str, str | None]:
    """Return the name and revision of the model in ``hf:NAME``, or with no NAME, of the encoder.

    The revision is a commit on the hub, or the checksums of a folder's weights. A model that is not here has none.
    """
    name, revision = argument.removesuffix("+corrected") or ENCODER, None
    if Path(name).is_dir():
        sums = [f"sha256:{checksum(file)}" for file in sorted(Path(name).glob("*.safetensors"))]
        return {"pretrained": Path(name).resolve().name, "revision": " ".join(sums) or None}
    with suppress(ImportError, ValueError):
        from huggingface_hub import try_to_load_from_cache

        if isinstance(found := try_to_load_from_cache(name, "config.json"), str):
            revision = Path(found).parent.name
    return {"pretrained": name, "revision": revision}
