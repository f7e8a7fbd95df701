"""The store's format. A released step never changes: a change is a new step at the end."""

import hashlib
import sqlite3

APPLICATION_ID = 0x504F4E43  # "PONC"

_FIRST = (
    """CREATE TABLE versions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        prompt TEXT NOT NULL,
        fingerprint TEXT NOT NULL,
        number INTEGER,
        recipe TEXT NOT NULL,
        source TEXT NOT NULL,
        samples INTEGER NOT NULL DEFAULT 1,
        created REAL NOT NULL,
        last_run REAL NOT NULL,
        note TEXT NOT NULL DEFAULT '',
        tags TEXT NOT NULL DEFAULT '[]',
        parent INTEGER,
        reason TEXT NOT NULL DEFAULT '',
        UNIQUE (prompt, fingerprint),
        UNIQUE (prompt, number)
    )""",
    """CREATE TABLE answers (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        request BLOB NOT NULL,
        twin INTEGER NOT NULL,
        sample INTEGER NOT NULL,
        case_key TEXT NOT NULL,
        version INTEGER NOT NULL,
        created REAL NOT NULL,
        text TEXT NOT NULL,
        stop TEXT NOT NULL,
        detail TEXT NOT NULL,
        duration REAL NOT NULL,
        tokens_in INTEGER,
        tokens_out INTEGER,
        cost REAL,
        model TEXT NOT NULL
    )""",
    "CREATE INDEX answers_by_request ON answers (request, twin, sample)",
    """CREATE TABLE reuses (
        version INTEGER NOT NULL,
        request BLOB NOT NULL,
        PRIMARY KEY (version, request)
    ) WITHOUT ROWID""",
    """CREATE TABLE ratings (
        answer INTEGER PRIMARY KEY REFERENCES answers (id),
        up INTEGER NOT NULL,
        note TEXT NOT NULL
    )""",
    """CREATE TABLE picks (
        first INTEGER NOT NULL REFERENCES answers (id),
        second INTEGER NOT NULL REFERENCES answers (id),
        winner INTEGER,
        PRIMARY KEY (first, second)
    )""",
    """CREATE TABLE state (
        prompt TEXT NOT NULL,
        name TEXT NOT NULL,
        value TEXT NOT NULL,
        PRIMARY KEY (prompt, name)
    )""",
    "CREATE TABLE cache (name TEXT PRIMARY KEY, key TEXT NOT NULL, value TEXT NOT NULL)",
    f"PRAGMA application_id = {APPLICATION_ID}",
)

_SECOND = (
    "ALTER TABLE answers ADD COLUMN reasoning TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE answers ADD COLUMN tool_calls TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE answers ADD COLUMN identity BLOB NOT NULL DEFAULT x''",
    "UPDATE answers SET identity = answer_identity(request, twin, sample, created, text)",
    "ALTER TABLE versions ADD COLUMN edited_from INTEGER",
    """CREATE TABLE notes (
        answer INTEGER PRIMARY KEY REFERENCES answers (id),
        note TEXT NOT NULL,
        tags TEXT NOT NULL
    )""",
    "INSERT INTO notes SELECT answer, note, '[]' FROM ratings WHERE note != ''",
    "ALTER TABLE ratings DROP COLUMN note",
    "ALTER TABLE versions ADD COLUMN served TEXT NOT NULL DEFAULT ''",
    "ALTER TABLE versions ADD COLUMN judges TEXT",
    # A version that one model answered is that model's from now on.
    """WITH used AS (
        SELECT version, model FROM answers
        UNION SELECT reuses.version, model FROM reuses JOIN answers USING (request)
    ), single AS (
        SELECT version, min(model) AS model FROM used WHERE model != ''
        GROUP BY version HAVING count(*) = 1
    ) UPDATE versions SET served = model, fingerprint = fingerprint || ' ' || model
    FROM single WHERE version = id""",
    "ALTER TABLE answers ADD COLUMN imported INTEGER NOT NULL DEFAULT 0",
    """CREATE TABLE draws (
        version INTEGER NOT NULL,
        request BLOB NOT NULL,
        twin INTEGER NOT NULL,
        sample INTEGER NOT NULL,
        after INTEGER NOT NULL,
        PRIMARY KEY (version, request, twin, sample)
    ) WITHOUT ROWID""",
    """CREATE TABLE other_ratings (
        answer INTEGER NOT NULL REFERENCES answers (id),
        up INTEGER NOT NULL,
        note TEXT NOT NULL,
        PRIMARY KEY (answer, up)
    )""",
    """CREATE TABLE other_picks (
        first INTEGER NOT NULL REFERENCES answers (id),
        second INTEGER NOT NULL REFERENCES answers (id),
        winner INTEGER
    )""",
    "DELETE FROM cache",
)

MIGRATIONS: tuple[tuple[str, ...], ...] = (_FIRST, _SECOND)
FORMAT_VERSION = len(MIGRATIONS)


def answer_identity(request: bytes, twin: int, sample: int, created: float, text: str) -> bytes:
    """Names one answer in any store. Two draws of the same words differ by their time."""
    content = f"{twin}:{sample}:{float(created).hex()}:{text}".encode("utf-8", "surrogatepass")
    return hashlib.blake2b(request + content, digest_size=16).digest()


def format_of(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA user_version").fetchone()[0])


def migrate(connection: sqlite3.Connection) -> None:
    """Apply the missing steps. The caller holds the write lock, so each applies once."""
    connection.create_function("answer_identity", 5, answer_identity, deterministic=True)
    for number in range(format_of(connection), len(MIGRATIONS)):
        for statement in MIGRATIONS[number]:
            connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {number + 1}")
