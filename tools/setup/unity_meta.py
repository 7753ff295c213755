"""Writes the .meta files that the C# package lacks. Unity ignores a file of a git package that has none."""
import hashlib
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[2] / "clients/csharp"
IMPORTERS = {".cs": "MonoImporter", ".asmdef": "AssemblyDefinitionImporter", ".md": "TextScriptImporter",
             ".json": "PackageManifestImporter"}


def assets(package: Path) -> list[Path]:
    """What Unity imports. It passes over a folder that ends in ~, but copies a sample's contents out of it."""
    def imported(parts: tuple[str, ...]) -> bool:
        inner = parts[2:] if parts[0] == "Samples~" else parts
        return bool(inner) and not any(part.endswith(("~", ".meta")) or part.startswith(".") for part in inner)
    return [path for path in sorted(package.rglob("*")) if imported(path.relative_to(package).parts)]


def meta_file(asset: Path) -> Path:
    return asset.with_name(asset.name + ".meta")


def meta_text(asset: Path) -> str:
    guid = hashlib.sha256(f"wayfare/{asset.relative_to(PACKAGE).as_posix()}".encode()).hexdigest()[:32]
    folder = "folderAsset: yes\n" if asset.is_dir() else ""
    importer = IMPORTERS.get(asset.suffix, "DefaultImporter")
    return f"fileFormatVersion: 2\nguid: {guid}\n{folder}{importer}:\n  externalObjects: {{}}\n"


def main() -> None:
    # Scenes refer to scripts by GUID, so a file that has one keeps it, even after a move.
    for asset in assets(PACKAGE):
        if not meta_file(asset).exists():
            meta_file(asset).write_text(meta_text(asset), encoding="utf-8")


if __name__ == "__main__":
    main()
