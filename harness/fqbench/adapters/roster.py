"""Who takes part: the adapters found, the user's selection, and each field's contestants."""

import dataclasses
import functools
import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from fqbench.adapters.builds import Build, default_build, further_builds, parse_builds
from fqbench.adapters.discovery import find_adapters, is_shipped
from fqbench.adapters.fusers import fusers, named_fuser
from fqbench.adapters.handicaps import handicaps_in
from fqbench.adapters.hooks import load_hook
from fqbench.adapters.manifest import Entry, Manifest, runs_on
from fqbench.adapters.probing import UnavailableError
from fqbench.adapters.resolution import Resolved, resolve
from fqbench.build.toolchain import host_toolchains
from fqbench.contract.flat_towers import flattened
from fqbench.contract.model import Contestant, Library, Toolchain, Variant
from fqbench.fields.model import Field
from fqbench.syntax.errors import InputError, suggestion
from fqbench.traces.model import Trace
from fqcore.machine import Machine
from fqcore.program import Unsupported


@dataclasses.dataclass(frozen=True)
class _Choice:
    """Which variants of one adapter are asked for."""

    every: bool = False
    defaults: bool = False
    names: tuple[str, ...] = ()

    def wants(self, name: str, default: bool) -> bool:
        return self.every or (self.defaults and default) or name in self.names


class Roster:
    """Libraries are looked for when first needed; those that the user names, at once.

    `impls` are written `adapter[@label][/variant]`. `libs` are written as for --lib.
    """

    def __init__(
        self,
        impls: Sequence[str] = (),
        adapter_folders: Sequence[str | Path] = (),
        libs: Sequence[str] = (),
        toolchains: Sequence[Toolchain] | None = None,
    ) -> None:
        self._manifests = find_adapters(adapter_folders)
        self._builds = parse_builds(libs, self._manifests)
        self.toolchains = list(toolchains or host_toolchains())
        self._named = self._choices(impls)
        self._labels = [_split(impl) for impl in _listed(impls)]
        self.messages: list[str] = []
        self._resolved: dict[tuple[str, Build, Toolchain], Resolved | None] = {}
        for manifest in self.manifests:
            if manifest.name in self._named or manifest.name in self._builds:
                self._check_named(manifest)

    @property
    def manifests(self) -> list[Manifest]:
        """Every adapter that was found, selected or not."""
        return list(self._manifests.values())

    @property
    def libraries(self) -> list[Library]:
        """Those resolved so far, one for each build."""
        found: dict[tuple[str, str], Library] = {}
        for resolved in filter(None, self._resolved.values()):
            found.setdefault((resolved.library.adapter, resolved.library.build), resolved.library)
        return list(found.values())

    def installed(self, adapter: str) -> list[Library]:
        """The builds of one adapter's library. If there is none, `messages` says why."""
        builds = self._resolutions(self._manifests[adapter.lower()])
        return [each.library for each, toolchain in builds if toolchain == self.toolchains[0]]

    def contestants(
        self,
        field: Field,
        machine: Machine,
        impls: Sequence[str] | None = None,
        fusing: Trace | None = None,
    ) -> list[Contestant]:
        """`impls` is a suite's selection, which holds if the user named none.

        With `fusing`, they are instead those that compute that trace in one function.
        """
        choices = self._named or self._unnamed_choices(impls or ())
        return [
            contestant
            for manifest in self.manifests
            if manifest.name in choices and runs_on(manifest.arch, machine)
            for contestant in (
                self._fusers(manifest, choices[manifest.name], fusing, field, machine)
                if fusing
                else self._entrants(manifest, choices[manifest.name], field, machine)
            )
            if self._has_named_label(contestant)
        ]

    def spelt(self, impls: Sequence[str]) -> set[str]:
        """Adapters and variants as their contestants spell them. Refuses unknown ones."""
        return {
            "/".join(filter(None, (adapter, name)))
            for adapter, choice in self._choices(impls).items()
            for name in ([""] if choice.every else choice.names)
        }

    def declined(
        self, field: Field, machine: Machine, fusing: Trace | None = None
    ) -> list[tuple[str, str]]:
        """The variants that the user named one by one and that do not take this field, and why."""
        reasons = []
        for adapter, choice in self._named.items():
            manifest = self._manifests[adapter.lower()]
            for name in choice.names:
                if reason := self._refusal(manifest, name, manifest.seen(field), machine):
                    try:
                        if fusing and named_fuser(manifest, name, fusing, field, machine):
                            continue
                    except Unsupported as cause:
                        reason = str(cause)
                    reasons.append((f"{adapter}/{name}", reason))
        return reasons

    def _choices(self, impls: Sequence[str]) -> dict[str, _Choice]:
        choices: dict[str, _Choice] = {}
        for impl in _listed(impls):
            adapter, label, variant = _split(impl)
            manifest = self._manifests.get(adapter)
            if manifest is None:
                known = [each.name for each in self.manifests]
                known += [f"{m.name}/{name}" for m in self.manifests for name in m.variant_names]
                same = [name for name in known if name.partition("/")[2] == impl]
                hint = suggestion(same[0] if same else impl, known) or suggestion(adapter, known)
                raise InputError(
                    f"unknown implementation {impl!r}{hint or '; see fqbench list impls'}"
                )
            if label and label not in (build.label for build in self._builds_of(manifest)):
                raise InputError(f"{impl} needs --lib {manifest.name}@{label}=DIR")
            names = manifest.variant_names
            if variant and not manifest.hook and variant not in names:
                hint = suggestion(variant, names) or f"; it has {', '.join(names)}"
                raise InputError(f"{manifest.name} has no variant {variant!r}{hint}")
            before = choices.get(manifest.name, _Choice())
            chosen = dict.fromkeys(filter(None, (*before.names, variant)))
            choices[manifest.name] = _Choice(every=before.every or not variant, names=tuple(chosen))
        return choices

    def _has_named_label(self, contestant: Contestant) -> bool:
        library = contestant.library
        return not self._labels or any(
            adapter == library.adapter.lower()
            and label in ("", library.build)
            and variant in ("", contestant.variant.name)
            for adapter, label, variant in self._labels
        )

    def _unnamed_choices(self, impls: Sequence[str]) -> dict[str, _Choice]:
        """A suite cannot know the user's own adapters, so they join whatever it selects."""
        joining = {
            manifest.name: _Choice(defaults=True)
            for manifest in self.manifests
            if (not manifest.opt_in or manifest.name in self._builds)
            and not (impls and is_shipped(manifest))
        }
        return joining | self._choices(impls)

    def _builds_of(self, manifest: Manifest) -> list[Build]:
        named = self._builds.get(manifest.name)
        return named or [default_build(manifest), *further_builds(manifest.name)]

    def _resolutions(self, manifest: Manifest) -> Iterator[tuple[Resolved, Toolchain]]:
        for build in self._builds_of(manifest):
            for toolchain in self.toolchains:
                key = (manifest.name, build, toolchain)
                if key not in self._resolved:
                    self._resolved[key] = self._resolve(manifest, build, toolchain)
                if resolved := self._resolved[key]:
                    yield resolved, toolchain

    def _resolve(self, manifest: Manifest, build: Build, toolchain: Toolchain) -> Resolved | None:
        resolved: Resolved | None = None
        try:
            resolved = resolve(manifest, build, toolchain)
            message = resolved.warning
        except UnavailableError as error:
            name = "@".join(filter(None, (manifest.name, build.label)))
            name += f" with {toolchain.label}" if toolchain.label else ""
            advice = f"; install {manifest.install}" if manifest.install and not build.named else ""
            message = f"{name} is not available ({error}){advice}"
            if manifest.name in self._named or manifest.name in self._builds:
                raise InputError(message) from None
        if message and message not in self.messages:
            self.messages.append(message)
        return resolved

    def _check_named(self, manifest: Manifest) -> None:
        builds = [resolved for resolved, _ in self._resolutions(manifest)]
        for name in self._named.get(manifest.name, _Choice()).names:
            entries = [entry for entry in manifest.entries if entry.template.name == name]
            if entries and not any(_supports(each, entry) for each in builds for entry in entries):
                raise InputError(f"{manifest.name}/{name}: {_lack(builds[0], entries[-1])}")

    def _entrants(
        self, manifest: Manifest, choice: _Choice, field: Field, machine: Machine
    ) -> Iterator[Contestant]:
        if (flat := manifest.seen(field)) != field:
            for each in self._entrants(manifest, choice, flat, machine):
                yield dataclasses.replace(each, variant=flattened(each.variant, field))
            return
        entries = [
            entry
            for entry in manifest.entries
            if choice.wants(entry.template.name, entry.template.default)
            and entry.refusal(field, machine) is None
        ]
        hooked: list[Variant] = []
        if manifest.hook:
            hook = load_hook(manifest.hook)
            offered = hook.variants(field, machine, choice.wants)
            hooked = [each for each in offered if choice.wants(each.name, each.default)]
            others = [name for name in choice.names if all(name != each.name for each in hooked)]
            hooked += filter(None, (hook.unlisted(name, field, machine) for name in others))
        if not entries and not hooked:
            return
        for resolved, toolchain in self._resolutions(manifest):
            variants: dict[str, Variant] = {}
            takes = functools.partial(_takes, resolved, field, machine)
            meant = (entry for entry in entries if resolved.only_for <= entry.requires)
            listed = [entry.variant(field, takes) for entry in meant if takes(entry)]
            listed = [each for each in listed if each.source or each.routines]
            runnable = [each for each in hooked if not _lacks(manifest, each.name, field, resolved)]
            for variant in (*listed, *runnable):
                first = variants.setdefault(variant.name, variant)
                if first is not variant and variant.arrays_only:
                    routines = first.routines + variant.routines
                    variants[variant.name] = dataclasses.replace(first, routines=routines)
            for variant in variants.values():
                if resolved.build_failure:  # Reported like any other failed build, cell by cell.
                    source = f"#error {json.dumps(resolved.build_failure)}\n"
                    broken = tuple(dataclasses.replace(r, source=source) for r in variant.routines)
                    variant = dataclasses.replace(
                        variant, source=source, language="c", routines=broken
                    )
                if handicaps := handicaps_in(resolved.library, variant.name, field):
                    variant = dataclasses.replace(variant, handicaps=handicaps)
                yield Contestant(resolved.library, variant, toolchain)

    def _fusers(
        self, manifest: Manifest, choice: _Choice, trace: Trace, field: Field, machine: Machine
    ) -> Iterator[Contestant]:
        variants = fusers(manifest, choice.wants, choice.names, trace, field, machine)
        for resolved, toolchain in self._resolutions(manifest) if variants else ():
            yield from (Contestant(resolved.library, each, toolchain) for each in variants)

    def _refusal(self, manifest: Manifest, name: str, field: Field, machine: Machine) -> str | None:
        if not runs_on(manifest.arch, machine):
            return f"it runs only on {', '.join(manifest.arch) or 'the host'}"
        offered: list[str] = []
        if manifest.hook:

            def note(candidate: str, default: bool) -> bool:
                offered.append(candidate)
                return False

            hook = load_hook(manifest.hook)
            unasked = hook.variants(field, machine, note)
            offered += [variant.name for variant in unasked]
            if name in offered or hook.unlisted(name, field, machine):
                lacking = [_lacks(manifest, name, field, b) for b, _ in self._resolutions(manifest)]
                return lacking[0] if lacking and all(lacking) else None
        entries = [entry for entry in manifest.entries if entry.template.name == name]
        if not entries:
            others = f"; it has {', '.join(dict.fromkeys(offered))}" if offered else ""
            return f"{manifest.name} has no such variant for this field{others}"
        fitting = [entry for entry in entries if entry.refusal(field, machine) is None]
        if not fitting:
            nearest = [entry for entry in entries if entry.is_for(field)] or entries
            return nearest[-1].refusal(field, machine)
        builds = [resolved for resolved, _ in self._resolutions(manifest)]
        if any(_supports(each, entry) for each in builds for entry in fitting):
            return None
        return _lack(builds[0], fitting[-1])


def _listed(impls: Sequence[str]) -> list[str]:
    return [part.strip() for text in impls for part in text.split(",")]


def _split(impl: str) -> tuple[str, str, str]:
    """The parts of `adapter@label/variant`."""
    head, _, variant = impl.partition("/")
    adapter, _, label = head.partition("@")
    return adapter.lower(), label, variant


def _supports(resolved: Resolved, entry: Entry) -> bool:
    return bool(resolved.build_failure) or entry.requires <= resolved.features


def _takes(resolved: Resolved, field: Field, machine: Machine, entry: Entry) -> bool:
    return _supports(resolved, entry) and entry.refusal(field, machine) is None


def _lacks(manifest: Manifest, name: str, field: Field, resolved: Resolved) -> str | None:
    """Why this build cannot run a variant of the adapter's Python file, if it cannot."""
    if manifest.hook is None or resolved.build_failure:
        return None
    lacking = load_hook(manifest.hook).lacks(name, field, resolved.findings)
    return lacking and f"this build of {manifest.title} has no {lacking}"


def _lack(resolved: Resolved, entry: Entry) -> str:
    lacking = ", ".join(sorted(entry.requires - resolved.features))
    return f"{resolved.library.title} {resolved.library.version} has no {lacking}"
