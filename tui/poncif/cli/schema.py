"""`poncif schema`"""

import click


@click.command("schema")
def command() -> None:
    """Print the JSON Schema of a prompt file's front matter."""
    import json

    from poncif.project.settings import Settings

    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    click.echo(json.dumps(dialect | Settings.model_json_schema(), indent=2))
