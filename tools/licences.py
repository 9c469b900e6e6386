"""Writes THIRD-PARTY.txt from the licence files of every crate that goes into Reprise on any system."""

import json
import re
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGETS = ["x86_64-unknown-linux-gnu", "x86_64-pc-windows-msvc", "aarch64-apple-darwin", "aarch64-linux-android"]
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice|^hack-regular\.txt", re.IGNORECASE)
RULE = "=" * 100


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments, "--locked"], cwd=ROOT, capture_output=True, text=True, check=True).stdout


def shipped() -> list[dict]:
    """Luau's source comes in a build dependency."""
    options = ["--workspace", "--exclude", "reprise-fuzz", "--edges", "normal,no-proc-macro", "--prefix", "none"]
    lines = cargo("tree", *options, *(f"--target={target}" for target in TARGETS)).splitlines()
    used = {tuple(line.split()[:2]) for line in lines}
    packages = json.loads(cargo("metadata", "--format-version", "1"))["packages"]
    is_used = lambda it: (it["name"], f"v{it['version']}") in used or it["name"] == "luau0-src"
    return sorted((it for it in packages if it["source"] and is_used(it)), key=lambda it: (it["name"], it["version"]))


def notices(package: dict) -> list[Path]:
    files = [path for path in Path(package["manifest_path"]).parent.rglob("*") if NOTICE.search(path.name)]
    return sorted(path for path in files if path.is_file() and path.suffix not in (".rs", ".py", ".sh", ".yml", ".toml"))


def main() -> None:
    own = {"Reprise": ["LICENSE-MIT", "LICENSE-APACHE"], "The fonts": ["engine/scene/fonts/LICENSE.txt"]}
    sources = [(name, ROOT / path) for name, paths in own.items() for path in paths]
    lines = ["Reprise is under the MIT licence or Apache-2.0, at your choice. It holds Rust's standard library, under the same",
             "two, and the crates below. The source of each is at https://crates.io/crates/NAME/VERSION.", ""]
    for package in shipped():
        files = notices(package)
        authors = "" if files else ", by " + (", ".join(it.split(" <")[0] for it in package["authors"]) or "its contributors")
        lines.append(f"{package['name']} {package['version']}: {package['license']}{authors}")
        sources += [(package["name"], path) for path in files]
    texts: dict[str, tuple[str, dict[str, None]]] = {}
    for name, path in sources:
        text = path.read_text(errors="replace").strip()
        texts.setdefault(" ".join(text.split()), (text, {}))[1][name] = None
    for text, names in texts.values():
        lines += ["", RULE, ", ".join(names), RULE, "", text]
    (ROOT / "THIRD-PARTY.txt").write_text("\n".join(lines) + "\n")


main()
