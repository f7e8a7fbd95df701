"""Every command of the app. Keys, the footer, help and the palette all come from here."""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Command:
    id: str
    """Its name in the config file, and its function in `actions/<group>.py`."""
    keys: str
    label: str
    help: str
    group: str


GROUP_TITLES = {
    "prompt": "Edit and run",
    "moving": "Move around",
    "answers": "Answers and labels",
    "review": "Review",
    "reading": "On the review screen",
    "finding": "On the page of problems",
    "cliches": "Clichés",
    "versions": "Versions",
    "models": "Models",
    "improving": "Improve",
}

_TABLE = {
    "prompt": (
        ("save", "ctrl+s", "save+run", "Save the prompt and run it"),
        ("edit", "e", "edit", "Edit the prompt in its pane"),
        ("edit_outside", "ctrl+o,E", "$EDITOR", "Edit the prompt in $EDITOR"),
        ("undo", "u,ctrl+z", "undo", "Undo the last edit, ban, flag or label"),
        ("load_from_disk", "ctrl+r", "reload", "Load the file on disk into the pane"),
        ("run", "r", "run", "Run the cases that have no answer"),
        ("run_fresh", "ctrl+n", "resample", "Draw new samples for all cases"),
        ("stop", "x", "stop", "Stop the run or the improve loop"),
        ("toggle_watching", "w", "watch", "Pause or resume watching the files"),
        ("choose_model", "M", "model", "Switch to another model"),
        ("switch_prompt", "o", "open", "Open another prompt"),
    ),
    "moving": (
        ("next_pane", "tab", "next pane", "Go to the next pane"),
        ("previous_pane", "shift+tab", "pane", "Go to the previous pane"),
        ("show_prompt", "1", "prompt", "Go to the prompt"),
        ("show_cases", "2", "cases", "Go to the cases"),
        ("show_figures", "3", "figures", "Go to the clichés or the matrix"),
        ("show_history", "4", "history", "Go to the history"),
        ("back", "escape", "back", "Leave the editor, a zoom, a filter or a past version"),
        ("zoom", "z", "zoom", "Zoom the pane in or out"),
        ("filter", "slash", "filter", "Filter the cases by words"),
        ("sort", "s", "sort", "Sort the cases by the next column"),
        ("next_field", "right_square_bracket", "field", "Show the next field"),
        ("previous_field", "left_square_bracket", "field", "Show the previous field"),
        ("toggle_theme", "ctrl+t", "theme", "Switch between dark and light"),
        ("palette", "ctrl+p", "commands", "Search all commands"),
        ("help", "question_mark,f1", "help", "Show all keys"),
        ("quit", "q,ctrl+q,ctrl+c", "quit", "Quit; unsaved text is kept"),
    ),
    "answers": (
        ("rate_up", "plus,equals_sign", "good", "Rate the answer up, or clear that"),
        ("rate_down", "minus", "bad", "Rate the answer down, or clear that"),
        ("note", "n", "note", "Write a note on the answer or the version"),
        ("tag", "number_sign", "tags", "Tag the answer or the version"),
        ("copy", "y", "copy", "Copy the answer"),
        ("rerun_case", "R", "rerun", "Run this case again"),
        ("add_case", "A", "add case", "Add a case"),
        ("accept_label", "a", "accept", "Accept the answered label or value"),
        ("relabel", "L", "relabel", "Change the case's label or expected value"),
        ("health", "H", "health", "Check the test set's health"),
    ),
    "review": (
        ("across", "V", "versions", "Show this case in every version"),
        ("problems", "P", "problems", "Rank the tags, failed checks, judges and fallbacks"),
        ("judge", "J", "judge", "Make a judge from a tag, or edit its rubric"),
        ("disputed", "K", "disputed", "Read the answers where a judge disagrees with you"),
    ),
    "reading": (
        ("next_answer", "right,l", "next", "Go to the next answer"),
        ("previous_answer", "left,h", "previous", "Go to the previous answer"),
        ("unrate", "0", "unrate", "Clear the rating"),
        ("raw", "p", "raw", "Show the raw answer and the request, or go back"),
        ("select", "w", "select", "Select a word; the arrows then move it"),
        ("select_more", "shift+right,W", "more", "Select one more word"),
        ("select_less", "shift+left", "less", "Select one word less"),
    ),
    "finding": (
        ("find", "f", "find", "Have a model group the notes and read the answers"),
        ("accept_find", "a", "accept", "Accept the find: its answers get its tag"),
        ("reject_find", "d", "reject", "Reject the find"),
    ),
    "cliches": (
        ("flag", "f", "flag", "Flag or unflag the cliché, or type a pattern"),
        ("type_pattern", "F", "pattern", "Type a pattern to flag"),
        ("ban", "b", "ban", "Ban the cliché in the prompt, and run"),
        ("dismiss", "d", "dismiss", "Dismiss a false find for good"),
        ("timeline", "t", "timeline", "Show the clichés across versions"),
    ),
    "versions": (
        ("mark", "space", "mark", "Mark a version to compare with"),
        ("compare", "c", "compare", "Compare with the marked version, or with its parent"),
        ("blind", "B", "blind", "Pick between two versions' answers, blind"),
        ("settle", "N", "settle", "Draw more samples of both versions, until noise is told apart"),
        ("restore", "v", "restore", "Restore the version's text"),
        ("toggle_drafts", "D", "drafts", "Show or fold the drafts"),
        ("ceiling", "C", "ceiling", "Show plateaus, the ceiling and unstable cases"),
        ("export", "X", "export", "Export the version as HTML, CSV, JSONL, Markdown or JUnit"),
        ("second_model", "m", "2nd model", "Run on a second model, and compare"),
        ("second_cases", "S", "2nd cases", "Run on a second cases file, and compare"),
    ),
    "models": (("models", "O", "models", "Set models side by side, and rerun them on each save"),),
    "improving": (
        ("insert_draft", "T", "try next", "Insert the words that 'Try next' advises"),
        ("propose", "i", "improve", "Propose one rewrite, as a diff"),
        ("loop", "I", "auto", "Run the improve loop"),
    ),
}

COMMANDS = {row[0]: Command(*row, group) for group, rows in _TABLE.items() for row in rows}
MAIN_COMMANDS = {
    name: command
    for name, command in COMMANDS.items()
    if command.group not in ("reading", "finding")
}
"""The others belong to a page of their own."""

_KEY_SIGNS = {
    "slash": "/",
    "question_mark": "?",
    "plus": "+",
    "minus": "-",
    "equals_sign": "=",
    "number_sign": "#",
    "left_square_bracket": "[",
    "right_square_bracket": "]",
    "escape": "esc",
    "left": "←",
    "right": "→",
    "shift+left": "⇧←",
    "shift+right": "⇧→",
}


def keys_of(command: str, keymap: Mapping[str, str]) -> list[str]:
    """The command's keys as people write them: `^s`, `/`."""
    keys = (key.strip() for key in keymap.get(command, COMMANDS[command].keys).split(","))
    return [_KEY_SIGNS.get(key, key.replace("ctrl+", "^")) for key in keys]


FOOTERS = {
    context: tuple(names.split())
    for context, names in {
        "prompt": "save back undo edit_outside next_pane palette",
        "viewer": "restore back compare next_pane",
        "filter": "back",
        "targets": "choose:cases edit ceiling compare propose loop zoom next_pane palette",
        "histogram": "choose:cases next_field edit compare zoom next_pane palette",
        "cliches": "choose:cases ban flag dismiss timeline undo edit type_pattern zoom next_pane",
        "matrix": "choose:cases insert_draft edit health compare propose zoom next_pane palette",
        "classes": "choose:cases insert_draft edit health compare propose zoom next_pane palette",
        "grades": "choose:cases edit compare propose loop zoom next_pane palette",
        "advice": "choose:insert edit undo propose loop health next_pane",
        "cases": "edit choose:open filter flag ban compare propose rate_up rate_down sort run zoom"
        " next_pane palette",
        "cases-classify": "edit choose:open filter accept_label relabel insert_draft"
        " compare propose health sort run zoom next_pane palette",
        "history": "compare mark restore note blind tag ceiling timeline toggle_drafts next_pane",
    }.items()
}
"""The keys worth showing in each pane, the most useful first. `choose:` labels Enter."""

REVIEW_FOOTERS = {
    context: tuple(names.split())
    for context, names in {
        "generate": "rate_up rate_down note tag next_answer raw select across flag sort problems"
        " copy rerun_case",
        "classify": "accept_label relabel note tag next_answer raw across rate_up rate_down sort"
        " problems copy rerun_case",
        "done": "problems judge rate_up rate_down note tag next_answer raw across select flag",
        "selecting": "flag select_more select_less copy",
    }.items()
}
"""The same for the review screen."""
