"""Print the settings reference, docs/settings.md, from the declared settings."""

from shapewright.core.kinds.registry import KINDS
from shapewright.core.settings.base import Setting
from shapewright.core.settings.specs import Choice, Rows, Structured, as_text

INTRODUCTION = """# Settings

`make docs` writes this page from the code. Each setting is a keyword of the kind's class, an
argument of its add operator, a key in a recipe and, with dashes for underscores, a flag. A default
in italics is what happens while the setting is left unset (`None`)."""


def default(setting: Setting) -> str:
    if setting.unset:
        return f"*{setting.unset}*"
    if isinstance(setting.spec, Rows | Structured):
        return "an example" if isinstance(setting.spec, Rows) and setting.default else "none"
    return f"`{text.lower()}`" if (text := as_text(setting.default)) else "none"


def allowed(setting: Setting) -> str:
    if isinstance(setting.spec, Choice):
        return "<br>".join(f"`{each.name}`: {each.help}" for each in setting.spec.options)
    return setting.spec.describe()


print(INTRODUCTION)
for kind in KINDS.values():
    presets = ", ".join(f"`{name}`" for name in kind.presets)
    print(f"\n## {kind.__name__}\n\n{kind.__doc__}. Presets: {presets}.\n")
    print("| Setting | Meaning | Values | Default |\n| --- | --- | --- | --- |")
    for name, setting in kind.declared.items():
        cells = f"`{name}`", setting.help, allowed(setting), default(setting)
        print("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
