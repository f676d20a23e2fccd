"""Which installed build of its library an adapter uses."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from fqbench.adapters.manifest import Manifest
from fqbench.adapters.reader import NAME, NAME_RULE
from fqbench.syntax.errors import InputError, suggestion
from fqbench.system.cpu import cpu_identity
from fqbench.system.locations import cache_folder


@dataclass(frozen=True)
class Build:
    """`prefix` is searched before the compiler's own folders."""

    label: str = ""
    prefix: Path | None = None
    named: bool = False  # By --lib: the library has to come from the prefix.
    further: bool = False  # A second tuned build, only for the variants that require its label.


def tuned_prefix() -> Path:
    """Where the libraries built for this CPU are installed."""
    return cache_folder() / "tuned" / cpu_identity()


def default_build(manifest: Manifest) -> Build:
    return Build(prefix=manifest.prefix or (tuned_prefix() if tuned_prefix().is_dir() else None))


def further_builds(adapter: str) -> list[Build]:
    """Those that its tuning script put in folders ADAPTER@LABEL, beside the main tuned build."""
    folders = sorted(tuned_prefix().glob(f"{adapter}@*/"))
    return [Build(each.name.partition("@")[2], each, named=True, further=True) for each in folders]


def parse_builds(
    options: Sequence[str], manifests: Mapping[str, Manifest]
) -> dict[str, list[Build]]:
    """The builds that --lib names, by adapter name."""
    builds: dict[str, list[Build]] = {}
    for option in options:
        head, has_folder, folder = option.partition("=")
        name, has_label, label = (part.strip() for part in head.partition("@"))
        try:
            if not has_folder and label not in ("packaged", "tuned"):
                raise InputError("write NAME@LABEL=DIR, NAME@packaged or NAME@tuned")
            if name.lower() not in manifests:
                raise InputError(f"there is no adapter {name}{suggestion(name, manifests)}")
            if has_label and not NAME.fullmatch(label):
                raise InputError(f"a label needs {NAME_RULE}")
            build = _build(label, folder if has_folder else None)
            others = builds.setdefault(manifests[name.lower()].name, [])
            if any(other.label == label for other in others):
                raise InputError(f"each build of {name} needs a label of its own")
        except InputError as error:
            raise InputError(f"--lib {option}: {error.cause}") from None
        others.append(build)
    for name, named in builds.items():
        if any(build.prefix == tuned_prefix() for build in named):
            labels = {build.label for build in named}
            named += [build for build in further_builds(name) if build.label not in labels]
    return builds


def _build(label: str, folder: str | None) -> Build:
    if folder is not None:
        prefix = Path(os.path.expanduser(folder)).resolve()
        if not folder or not prefix.is_dir():
            raise InputError(f"there is no folder {folder}")
        return Build(label, prefix, named=True)
    if label == "packaged":
        return Build(label)
    if not tuned_prefix().is_dir():
        raise InputError("nothing has been built for this CPU; run ./just tune-peers")
    return Build(label, tuned_prefix(), named=True)
