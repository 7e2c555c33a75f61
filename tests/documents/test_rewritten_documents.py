from benchmarks.rewritten_documents import rewritten_documents


def test_each_changed_document_differs_from_its_faithful_rewrite_at_the_stated_place_alone():
    documents = rewritten_documents()
    assert len({document.original for document in documents}) == len(documents) >= 100
    for document in documents:
        assert len({document.original, document.faithful, document.changed}) == 3
        assert (document.original_span is None) == (document.kind == "added sentence")
        assert (document.changed_span is None) == (document.kind == "dropped sentence")
        if document.changed_span:
            start, end = document.changed_span
            assert document.faithful.startswith(document.changed[:start].rstrip())
            assert document.faithful.endswith(document.changed[end:])
        else:
            assert len(document.changed) < len(document.faithful)
