"""bundle.py WHEEL ENVIRONMENT FOLDER: adds to a wheel the libraries and data that it takes from a conda environment.

auditwheel cannot do this, because it leaves out libstdc++, and conda-forge's libraries need a newer one than most
systems have.
"""

import json
import os
import platform
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from elftools.elf.elffile import ELFFile

PLATFORM = f"manylinux_2_28_{platform.machine()}"
DATA = {
    "proj/proj.db": "share/proj/proj.db",
    "proj/proj.ini": "share/proj/proj.ini",
    "gdal": "share/gdal",
    "gdalplugins/gdal_netCDF.so": "lib/gdalplugins/gdal_netCDF.so",
    "share/zoneinfo": "share/zoneinfo",
    "cacert.pem": "ssl/cacert.pem",
    "fonts/DejaVuSans.ttf": "fonts/DejaVuSans.ttf",
}


def run(*words: str | Path) -> str:
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def needed_by(binary: Path, environment: Path) -> dict[str, Path]:
    """The environment's libraries that a binary names, by those names."""
    found = {name: environment / "lib" / name for name in run("patchelf", "--print-needed", binary).split()}
    return {name: file.resolve() for name, file in found.items() if file.exists()}


def own_name(library: Path) -> str:
    """No other package's library can then stand in for it, nor it for theirs."""
    return library.name.replace(".so", "-firn.so", 1)


def weaken_unique_symbols(binary: Path) -> None:
    """The loader shares such a symbol among all copies of a library, which would join two libstdc++ by halves."""
    unique, weak, binding_byte = 10, 2, 4
    with binary.open("r+b") as file:
        table = ELFFile(file).get_section_by_name(".dynsym")
        symbols = bytearray(table.data())
        for place in range(binding_byte, len(symbols), table["sh_entsize"]):
            if symbols[place] >> 4 == unique:
                symbols[place] = weak << 4 | symbols[place] & 15
        file.seek(table["sh_offset"])
        file.write(symbols)


def bind_to_own_symbols(library: Path) -> None:
    """The loader then looks in the library before the hundred others, which halves its time."""
    symbolic = 16  # DT_SYMBOLIC. It takes the place of DT_BIND_NOW, which only repeats a flag.
    with library.open("r+b") as file:
        table = ELFFile(file).get_section_by_name(".dynamic")
        for index, tag in enumerate(list(table.iter_tags())):
            if tag["d_tag"] == "DT_BIND_NOW":
                file.seek(table["sh_offset"] + index * table["sh_entsize"])
                file.write(symbolic.to_bytes(8, sys.byteorder))


def add_libraries(binaries: list[Path], environment: Path, folder: Path) -> set[Path]:
    """Copies all that they need into a folder, and returns the originals."""
    copied: set[Path] = set()
    folder.mkdir()
    for binary in binaries:
        needed = needed_by(binary, environment)
        for library in set(needed.values()) - copied:
            copied.add(library)
            binaries.append(folder / own_name(library))
            run("strip", "--strip-unneeded", "-o", binaries[-1], library)
            bind_to_own_symbols(binaries[-1])
            run("patchelf", "--set-soname", own_name(library), binaries[-1])
        weaken_unique_symbols(binary)
        for name, library in needed.items():
            run("patchelf", "--replace-needed", name, own_name(library), binary)
        packages = [path for path in run("patchelf", "--print-rpath", binary).strip().split(":") if "/firn" in path]
        paths = (
            [path + end for path in packages if path.startswith("$ORIGIN") for end in ("", "/bundled/lib")]
            if binary.name == "firn"
            else ["$ORIGIN", "$ORIGIN/" + os.path.relpath(folder, binary.parent)]
        )
        run("patchelf", "--set-rpath", ":".join(paths), binary)
    return copied


def add_licences(files: set[Path], environment: Path, folder: Path) -> None:
    """Those of the packages that own the files, and of those whose headers were compiled in."""
    compiled_in = {"cccl", "cpp-httplib", "cxxopts", "eigen", "nlohmann_json", "pybind11"}
    lines = []
    for record in sorted((environment / "conda-meta").glob("*.json")):
        package = json.loads(record.read_text())
        if package["name"] in compiled_in or any(environment / file in files for file in package["files"]):
            lines.append(f"{package['name']} {package['version']}: {package['license']}\n")
            texts = Path(package["extracted_package_dir"]) / "info/licenses"
            if texts.exists():
                shutil.copytree(texts, folder / package["name"])
    heading = "These are conda-forge's builds, whose recipes name their sources.\n\n"
    (folder / "BUNDLED.txt").write_text(heading + "".join(lines))
    if nvcc := shutil.which("nvcc"):
        toolkit = Path(nvcc).resolve().parents[1]
        for terms in [*toolkit.glob("EULA.txt"), *toolkit.glob("dist-info/*cuda_runtime*/licenses/License.txt")]:
            shutil.copy(terms, folder / "CUDA-runtime.txt")


def main(wheel: Path, environment: Path, out: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        run(sys.executable, "-m", "wheel", "unpack", wheel, "--dest", scratch)
        (root,) = Path(scratch).iterdir()
        (info,) = root.glob("*.dist-info")
        bundled = root / "firn/bundled"
        for name, source in DATA.items():
            (bundled / name).parent.mkdir(parents=True, exist_ok=True)
            if (environment / source).is_dir():
                shutil.copytree(environment / source, bundled / name)
            else:
                shutil.copy(environment / source, bundled / name)
        shutil.copy(Path(__file__).with_name("fonts.conf"), bundled)
        binaries = [*root.rglob("*.so"), *root.glob("*.data/scripts/firn")]
        libraries = add_libraries(binaries, environment, bundled / "lib")
        add_licences(libraries | {environment / source for source in DATA.values()}, environment, info / "licenses")

        pythons = sorted("cp" + file.name.split("-")[1] for file in root.glob("firn/_firn.*.so"))
        tags = "".join(f"Tag: {python}-{python}-{PLATFORM}\n" for python in pythons)
        (info / "WHEEL").write_text(re.sub("Tag: .*\n", tags, (info / "WHEEL").read_text()))
        out.mkdir(parents=True)
        print(run(sys.executable, "-m", "wheel", "pack", root, "--dest-dir", out), end="")


if __name__ == "__main__":
    main(*(Path(word).resolve() for word in sys.argv[1:]))
