"""Writes all the samples: python make_samples.py FOLDER"""

import sys
from pathlib import Path

import airfield
import flt
import textures
import vehicle
import xml_scenes

_CLAMPED = ("tree",)


def _write(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)


def _write_airfield(folder: Path) -> None:
    _write(folder / "airfield.flt", airfield.airfield())
    _write(folder / "tower.flt", airfield.tower())
    for name in (*airfield.TEXTURES, "tower.rgb"):
        path = folder / "textures" / name
        image = getattr(textures, path.stem)()
        _write(path.with_name(f"{name}.attr"), flt.attr(*image.size, wrap=path.stem in _CLAMPED))
        image.save(path, "SGI")


def _write_xml(folder: Path) -> None:
    for name, data in xml_scenes.good_scenes().items():
        _write(folder / f"{name}.xml", data)
    (folder / "textures").mkdir(exist_ok=True)
    for name in ("aerial", "brick", "thermal"):
        getattr(textures, name)().save(folder / "textures" / f"{name}.png")


def _hangar_alone(lose_soot_uvs: bool = False) -> bytes:
    db = airfield.new_database("../airfield/textures")
    db.palettes = db.palettes[3:6]  # only the hangar's textures, under the same indices
    return db.file(airfield.hangar(db, lose_soot_uvs))


def _write_broken(folder: Path) -> None:
    for name, data in xml_scenes.broken_scenes().items():
        _write(folder / f"{name}.xml", data)
    hangar = _hangar_alone()
    _write(folder / "hangar-lost-uvs.flt", _hangar_alone(lose_soot_uvs=True))
    _write(folder / "hangar-missing-texture.flt", hangar.replace(b"doors.rgb", b"gates.rgb"))
    _write(folder / "hangar-wrong-case.flt", hangar.replace(b"doors.rgb", b"DOORS.RGB"))
    _write(folder / "hangar-cut-off.flt", hangar[:-50])
    _write(folder / "missing-external.flt", flt.Database().file(flt.group("control", flt.external("radar.flt"))))


def _write_vehicles(folder: Path) -> None:
    _write(folder / "scenelint.toml", vehicle.STANDARD.encode())
    _write(folder / "good" / "tank.flt", vehicle.tank())
    _write(folder / "wrong" / "tank.flt", vehicle.wrong_tank())
    textures.camouflage().save(folder / "good" / "camouflage.rgb", "SGI")
    textures.camouflage().save(folder / "wrong" / "camouflage.png")


def _write_tour(folder: Path) -> None:
    _write(folder / "tank.flt", vehicle.tank_as_delivered())
    textures.camouflage().save(folder / "camouflage.rgb", "SGI")


def main(folder: Path) -> None:
    _write_airfield(folder / "airfield")
    _write_xml(folder / "xml")
    _write_broken(folder / "broken")
    _write_vehicles(folder / "vehicles")
    _write_tour(folder / "tour")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
