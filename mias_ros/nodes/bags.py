"""rosbag2 recordings. We write MCAP, and read MCAP and SQLite as far as they are whole."""

import sqlite3
import struct
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml
from mcap.exceptions import McapError
from mcap.records import Channel, Message
from mcap.stream_reader import StreamReader
from mcap.writer import Writer
from rclpy.qos import QoSProfile
from rosidl_parser.definition import AbstractNestedType, NamespacedType
from zstandard import ZstdError

from mias_ros.errors import MiasError
from mias_ros.nodes.topics import Topic

# Every distribution since Humble reads this version.
METADATA_VERSION = 5
# A crash loses the chunk that is being filled: about a second of a scan.
CHUNK_BYTES = 64 * 1024
MOST_BYTES = 20_000_000_000
FOREVER = {"sec": 9223372036, "nsec": 854775807}


class BagWriter:
    def __init__(self, folder: Path, topics: dict[str, Topic]) -> None:
        """`topics` are by their full names."""
        try:
            folder.mkdir(mode=0o700, parents=True)
        except FileExistsError:
            raise MiasError(f"{folder} exists already: record to a new folder.") from None
        self._path = folder / f"{folder.name}_0.mcap"
        self._path.touch(mode=0o600)
        self._file = self._path.open("wb")
        self._writer = Writer(self._file, chunk_size=CHUNK_BYTES)
        self._writer.start(profile="ros2", library="mias_ros")
        self._topics = topics
        self._channels = {name: self._register(name, topic) for name, topic in topics.items()}
        self._counts: Counter[str] = Counter()
        self._span: tuple[int, ...] = ()

    def write(self, topic: str, data: bytes, time_ns: int) -> None:
        self._writer.add_message(self._channels[topic], log_time=time_ns, publish_time=time_ns, data=data)
        self._counts[topic] += 1
        times = (*self._span, time_ns)
        self._span = min(times), max(times)

    def flush(self) -> None:
        """Make all that was written so far outlast a crash."""
        self._writer.flush()

    def close(self) -> None:
        metadata = self._metadata()
        # rosbag2 learns from this copy in which version's manner the channels' QoS is written.
        self._writer.add_metadata("rosbag2", {"serialized_metadata": yaml.safe_dump(metadata)})
        self._writer.finish()
        self._file.close()
        path = self._path.with_name("metadata.yaml")
        path.touch(mode=0o600)
        path.write_text(yaml.safe_dump({"rosbag2_bagfile_information": metadata}), encoding="utf-8")

    def _register(self, name: str, topic: Topic) -> int:
        schema = self._writer.register_schema(
            type_name(topic.type), "ros2msg", _definition(topic.type).encode()
        )
        return self._writer.register_channel(
            name, "cdr", schema, {"offered_qos_profiles": _offered(topic.qos)}
        )

    def _metadata(self) -> dict[str, Any]:
        first, last = self._span or (0, 0)

        def extent() -> dict[str, Any]:
            return {
                "starting_time": {"nanoseconds_since_epoch": first},
                "duration": {"nanoseconds": last - first},
                "message_count": self._counts.total(),
            }

        return {
            "version": METADATA_VERSION,
            "storage_identifier": "mcap",
            "compression_format": "",
            "compression_mode": "",
            "relative_file_paths": [self._path.name],
            "files": [{"path": self._path.name, **extent()}],
            **extent(),
            "topics_with_message_count": [
                {
                    "topic_metadata": {
                        "name": name,
                        "type": type_name(topic.type),
                        "serialization_format": "cdr",
                        "offered_qos_profiles": _offered(topic.qos),
                    },
                    "message_count": self._counts[name],
                }
                for name, topic in self._topics.items()
            ],
        }


def type_name(kind: type[Any]) -> str:
    package, folder, _ = kind.__module__.split(".")
    return f"{package}/{folder}/{kind.__name__}"


def _definition(kind: type[Any]) -> str:
    """The message's fields, then those of each type within it, as MCAP's ros2msg encoding asks."""
    kinds, parts = [kind], []
    for each in kinds:
        lines = [] if each is kind else ["=" * 80, f"MSG: {type_name(each).replace('/msg/', '/')}"]
        for (name, idl), slot in zip(each.get_fields_and_field_types().items(), each.SLOT_TYPES, strict=True):
            bare = idl.removeprefix("sequence<").removesuffix(">")
            word = {"double": "float64", "float": "float32", "boolean": "bool"}.get(bare, bare)
            lines.append(f"{word}{'' if bare == idl else '[]'} {name}")
            element = slot.value_type if isinstance(slot, AbstractNestedType) else slot
            if isinstance(element, NamespacedType):
                inner = getattr(import_module(".".join(element.namespaces)), element.name)
                if inner not in kinds:
                    kinds.append(inner)
        parts += lines
    return "\n".join(parts) + "\n"


def _offered(qos: QoSProfile) -> str:
    policies = {name: int(getattr(qos, name)) for name in ("history", "depth", "reliability", "durability")}
    unlimited = {name: dict(FOREVER) for name in ("deadline", "lifespan", "liveliness_lease_duration")}
    return yaml.safe_dump(
        [{**policies, **unlimited, "liveliness": 1, "avoid_ros_namespace_conventions": False}]
    )


Wanted = Callable[[str], bool]
Messages = Iterator[tuple[str, bytes]]


def read_bag(path: Path, wanted: Wanted) -> Messages:
    """Topic and bytes of each wanted message, from a bag's folder or one of its files."""
    if not path.exists():
        raise MiasError(f"There is no {path}: give a bag's folder, or its .mcap or .db3 file.")
    readers = {".mcap": _read_mcap, ".db3": _read_sqlite}
    # metadata.yaml is not consulted, since a crash leaves none. Split files end in _0, _1, ... _10.
    files = sorted(path.iterdir(), key=lambda file: (len(file.name), file.name)) if path.is_dir() else [path]
    readable = [file for file in files if file.suffix in readers]
    if not readable and any(file.suffix == ".zstd" for file in files):
        raise MiasError(f"{path} is compressed as a whole: unpack its files with `zstd -d` first.")
    if not readable:
        raise MiasError(f"{path} holds no .mcap or .db3 file: give the folder that a recording made.")
    if sum(file.stat().st_size for file in readable) > MOST_BYTES:
        raise MiasError(
            f"{path} is over {MOST_BYTES // 10**9} GB: take the booth's topics, or a part of the time, "
            "out of it with `ros2 bag convert`."
        )
    for file in readable:
        yield from readers[file.suffix](file, wanted)


def _read_mcap(file: Path, wanted: Wanted) -> Messages:
    topics: dict[int, str] = {}
    # All before a cut or a damaged chunk is whole; whoever reads on finds a scan that does not end.
    with file.open("rb") as stream, suppress(McapError, ZstdError, ValueError, struct.error):
        for record in StreamReader(stream, validate_crcs=True).records:
            if isinstance(record, Channel) and wanted(record.topic):
                topics[record.id] = record.topic
            elif isinstance(record, Message) and record.channel_id in topics:
                yield topics[record.channel_id], record.data


def _read_sqlite(file: Path, wanted: Wanted) -> Messages:
    with (
        closing(sqlite3.connect(f"{file.resolve().as_uri()}?mode=ro", uri=True)) as database,
        suppress(sqlite3.DatabaseError),
    ):
        # Lets SQLite open a file that is shorter than its header says. Nothing is written.
        database.execute("PRAGMA writable_schema = ON")
        topics = {key: name for key, name in database.execute("SELECT id, name FROM topics") if wanted(name)}
        for key, data in database.execute("SELECT topic_id, data FROM messages ORDER BY id"):
            if key in topics:
                yield topics[key], data
