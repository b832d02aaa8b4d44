"""Tell what each column of a roster holds, by its heading."""

from collections.abc import Iterable, Mapping, Sequence

from arena.errors import InputError, suggest
from arena.submissions.names import folded
from arena.text import listed, one_line

# Without their spaces, accents and capitals. Of two that fit, the earlier one counts.
_KNOWN = {
    "id": "idnumber studentid studentnumber studentno sisuserid orgdefinedid sid "
    "matriculationnumber idnummer matrikelnummer matrikelnr numerodidentification matricule "
    "numerodeid iddeestudiante id identifier identifiant identificador userid",
    "name": "name fullname student studentname vollstandigername nomcomplet nombrecompleto",
    "first": "firstname givenname forename first vorname prenom nombre",
    "last": "lastname surname familyname last nachname nomdefamille nom apellidos apellido",
    "email": "email emailaddress address mail emailadresse adressedecourriel courriel "
    "direcciondecorreo correoelectronico",
    "team": "team teamname group groupname groups gruppe gruppen equipe groupe groupes equipo "
    "grupo grupos",
    "login": "login username sisloginid loginid anmeldename benutzername nomdutilisateur "
    "nombredeusuario",
    "github": "github githubusername",
    "canvas": "canvasid canvasuserid",
    "participant": "",
    "status": "status statut estado",
    "time": "lastmodifiedsubmission zuletztgeandertabgabe dernieremodificationtravailremis "
    "ultimamodificacionentrega",
}
_MOST_SHOWN = 20

Columns = dict[str, list[int]]
"""By what they hold. One that the organiser has said is not there is empty."""
Titles = Mapping[str, str]
"""The headings that the organiser has named, by what they hold."""


def parse_titles(texts: Iterable[str]) -> Titles:
    titles = {}
    for text in texts:
        field, equals, title = text.partition("=")
        if not equals or (field := field.strip().lower()) not in _KNOWN:
            raise InputError(
                f"--heading {one_line(text)[:80]} is not FIELD=TITLE.{suggest(field, _KNOWN)} "
                f'Write, say, --heading name="Nom complet". The fields are {listed(_KNOWN)}.'
            )
        titles[field] = title.strip()
    return titles


def columns_in(row: Sequence[str]) -> Columns:
    headings = [folded(cell) for cell in row]
    columns = {
        field: [headings.index(word) for word in words.split() if word in headings]
        for field, words in _KNOWN.items()
    }
    return {field: found for field, found in columns.items() if found}


def overruled(columns: Columns, by: Columns) -> Columns:
    taken = {at for own in by.values() for at in own}
    left = {field: [at for at in own if at not in taken] for field, own in columns.items()}
    return {field: own for field, own in left.items() if own or not columns[field]} | by


def shown(row: Sequence[str]) -> str:
    return listed((f"'{one_line(cell)[:200]}'" for cell in row if cell.strip()), _MOST_SHOWN)
