"""The layout of `--help`: commands and options under the job that they do."""

import click

_COMMANDS = {
    "Check": ("check", "merge"),
    "See": ("preview", "view", "info"),
    "Repair and deliver": ("fix", "pack", "convert"),
    "Compare": ("diff", "textconv"),
    "Look up": ("rules", "explain", "settings"),
}
# By the name of the parameter. Any other option comes first, under "Options".
_OPTIONS = {
    "Output": ("format", "output", "report", "statistics", "fail_on", "max_locations", "max_pictures", "size"),
    "Camera": ("view", "sheet", "eye", "target", "up", "ortho", "fov"),
    "What to draw": ("node", "lod", "switch", "domain", "time"),
    "How to draw it": ("mode", "highlight", "finding", "unlit", "background", "samples"),
    "Rules": ("profile", "select", "extend_select", "ignore", "allow_plugins"),
    "Files and settings": ("exclude", "force_exclude", "search_paths", "config", "isolated"),
    "Known findings": ("baseline", "no_baseline", "write_baseline", "update_baseline"),
    "Speed": ("jobs", "no_cache", "cache_dir", "shard", "scheduler"),
}


def write_commands(group: click.Group, formatter: click.HelpFormatter) -> None:
    width = max(map(len, group.commands))
    for heading, names in _COMMANDS.items():
        rows = [(name.ljust(width), group.commands[name].get_short_help_str(limit=200)) for name in names]
        with formatter.section(heading):
            formatter.write_dl(rows)


class WithSections(click.Command):
    """For a command with too many options to read as one list."""

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        options = [param for param in self.get_params(ctx) if isinstance(param, click.Option)]
        rows = {option.name: row for option in options if (row := option.get_help_record(ctx))}
        sections = {title: [rows.pop(name) for name in names if name in rows] for title, names in _OPTIONS.items()}
        for title, section in ({"Options": list(rows.values())} | sections).items():
            if section:
                with formatter.section(title):
                    formatter.write_dl(section, col_max=24)
