"""What programs can rely on, as lists of words that a later version may only add to."""

import click

# Run in this order on the first release's workspace, from an empty folder.
COMMANDS = (
    *("status", "agreement", "round list", "user list", "models", "outlets", "check", "audit"),
    *("user invite Dung", "user reset A", "user token A", "export pairs pairs.tsv"),
    *("export labels labels.tsv", "export candidates candidates.tsv", "export articles a.jsonl"),
    *("import pairs pairs.tsv", "import labels labels.tsv", "import articles a.jsonl", "mine"),
    *("score pairs.tsv --model overlap", "score --model overlap", "round close", "backup b.zip"),
    *("round open --size 5 --strategy random", "restore b.zip"),
)


def commands(group, prefix=""):
    for name, command in group.commands.items():
        if isinstance(command, click.Group):
            yield from commands(command, f"{prefix}{name} ")
        else:
            yield prefix + name, command


def command_words(command):
    """Yield each option with its default, and with each of its choices."""
    for place, option in enumerate(command.params):
        about = option.to_info_dict()
        for name in option.opts + option.secondary_opts:
            name = name if name.startswith("-") else f"argument{place}"
            yield f"{name}={about['default']}" if about["default"] else name
            yield from (f"{name}:{choice}" for choice in about["type"].get("choices", ()))


def schema_words(schema, document, path=""):
    """Yield each field of a JSON Schema with its type, its default and the values that it takes."""
    if "$ref" in schema:
        target = document
        for step in schema["$ref"].split("/")[1:]:
            target = target[step]
        yield from schema_words(target, document, path)
    if schema.get("type") not in (None, "object", "array"):
        yield from (f"{path}:{value}" for value in schema.get("enum", [schema["type"]]))
    if schema.get("default") and not isinstance(schema["default"], dict):
        yield f"{path}={schema['default']}"
    for part in [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]:
        yield from schema_words(part, document, path)
    for name, part in schema.get("properties", {}).items():
        yield from schema_words(part, document, f"{path}.{name}")


def route_words(route, document):
    for parameter in route.get("parameters", ()):
        yield from schema_words(parameter["schema"], document, f"?{parameter['name']}")
    for name, body in {"body": route.get("requestBody", {}), **route["responses"]}.items():
        if name != "422":
            schema = body.get("content", {}).get("application/json", {}).get("schema", {})
            yield from schema_words(schema, document, name)


def key_words(value, path=""):
    """Yield the path of each key in a JSON value."""
    if isinstance(value, list) and value:
        yield from key_words(value[0], path)
    for key, inner in value.items() if isinstance(value, dict) else ():
        yield f"{path}.{key}"
        yield from key_words(inner, f"{path}.{key}")


def declared(*, cli, api, sections, jobs, pages):
    """Return the words of every command, route, section of the settings and job of the API."""
    found = {f"sanh {name}": command_words(command) for name, command in commands(cli)}
    for path, methods in api["paths"].items():
        found |= {f"{how.upper()} {path}": route_words(one, api) for how, one in methods.items()}
    for section in sections:
        schema = section.model_json_schema()
        found[f"[{section.section}]"] = schema_words(schema, schema)
    for kind, (params, offered) in jobs.items():
        schema = params.model_json_schema()
        schema["properties"] = {name: schema["properties"][name] for name in offered}
        found[f"job {kind}"] = schema_words(schema, schema)
    return {name: sorted(set(words)) for name, words in (found | {"pages": pages}).items()}
