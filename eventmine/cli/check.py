from eventmine.cli._console import Inputs, batch, say
from eventmine.errors import InputError


def command(inputs: Inputs) -> None:
    """Report every problem in these files, without importing them."""
    from eventmine.formats import read, read_schema
    from eventmine.formats.files.notices import Aside, Notice
    from eventmine.formats.losses import unanchored_note
    from eventmine.formats.validity import BrokenDocument

    with batch() as problems:

        def report(error: InputError) -> None:
            for each in (error, *(error.others if isinstance(error, BrokenDocument) else ())):
                problems(each)
            # Other commands go on without what they cannot read. Here it is a finding.
            problems.count += isinstance(error, Notice) and not isinstance(error, Aside)

        schema = read_schema(*inputs, on_error=report)
        documents = entities = events = unanchored = 0
        for document in read(*inputs, on_error=report):
            documents += 1
            entities += len(document.entities)
            events += len(document.events)
            unanchored += document.unanchored
            for event in document.events:
                for fault in schema.faults(document, event) if schema else ():
                    say(f"{document.name}: warning: {event.id} goes against annotation.conf: {fault}")
            for link in document.links:
                for fault in schema.relation_faults(document, link) if schema else ():
                    say(f"{document.name}: warning: {link.id} goes against annotation.conf: {fault}")
        if unanchored:
            say(unanchored_note(unanchored))
        print(f"Sound documents: {documents:,}, with {entities:,} entities and {events:,} events.")
