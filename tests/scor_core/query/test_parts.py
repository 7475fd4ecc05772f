import pytest

from scor_core.errors import ScorError
from scor_core.query.examples import gives_an_example
from scor_core.query.hindsight import track_record
from scor_core.query.links import paper_link
from scor_core.query.pair_files import read_pairs
from scor_core.query.quotes import quote
from scor_core.query.results import Results


@pytest.mark.parametrize(
    ("chance", "record"),
    [(0.95, (0.4, 1, 50, 28, 0.56)), (0.28, (0.2, 0.8, 140, 50, 50 / 140)), (1e-9, (0, 0.1, 4550, 20, 20 / 4550))],
)
def test_a_track_record_is_a_band_of_the_backtests_curve(published, chance, record):
    assert track_record(Results.open(published), chance) == pytest.approx(record)


def test_a_quotation_is_one_sentence_where_it_can_be():
    abstract = "Video is hard. GANs help (e.g. here). We do image and video generation\nwith GANs. Depth matters."
    assert quote(abstract, ["image generation"], ["GAN"]) == "We do image and video generation with GANs."
    assert quote(abstract, ["depth"], ["adversarial network", "GAN"]) == "GANs help (e.g. here). […] Depth matters."


@pytest.mark.parametrize(
    ("paper_id", "link"),
    [
        ("hep-th/9711200v2", "https://arxiv.org/abs/hep-th/9711200"),
        ("https://openalex.org/W2741809807", "https://openalex.org/W2741809807"),
        ("31452104", None),
        ("javascript:alert(1)", None),
    ],
)
def test_only_a_known_kind_of_id_gets_a_link(paper_id, link):
    assert paper_link(paper_id) == link


@pytest.mark.parametrize(
    "data",
    [
        b'optical flow,ViT\n"N=4, d=4",1\n',
        b"optical flow\tViT\r\n\r\nN=4, d=4\t1",
        "My pairs\n\nWhy;Concept B;Concept A\nx; ViT ;optical flow\n;;\n;1;N=4, d=4\n".encode("utf-16"),
        b'\xef\xbb\xbf{"concept_b": "ViT", "u": 1, "v": 2, "concept_a": "optical flow"}\n["N=4, d=4", 1]',
        b'[["optical flow", "ViT"],\n ["N=4, d=4", "1"]]',
    ],
)
def test_pairs_are_read_however_they_were_saved(tmp_path, data):
    (tmp_path / "pairs").write_bytes(data)
    assert read_pairs(tmp_path / "pairs") == [("optical flow", "ViT"), ("N=4, d=4", "1")]


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        (b"x,y\nx,y,z\n", "row 2: expected two"),
        (b"a,b\nx,y,z\n", "row 2"),
        (b"a,b\nx,\n", "row 2"),
        (b"", "no pairs"),
        (b"caf\xe9,tea", "UTF-8"),
    ],
)
def test_a_doubtful_file_of_pairs_is_refused(tmp_path, data, complaint):
    (tmp_path / "pairs").write_bytes(data)
    with pytest.raises(ScorError, match=complaint):
        read_pairs(tmp_path / "pairs")


@pytest.mark.parametrize(
    ("abstract", "expected"),
    [
        ("Object detectors such\nas YOLO are fast.", True),
        ("Object-detector models (e.g., DETR, Faster R-CNN, and YOLO) are fast.", True),
        ("An object detector (OD), like the YOLO family, is fast.", True),
        ("Object detectors use backbones such as YOLO.", False),
        ("Object detectors such as DETR are slow. YOLO is fast.", False),
        ("We add an object detector to YOLO.", False),
    ],
)
def test_an_example_is_found_by_the_authors_own_words(abstract, expected):
    one, other = ["object detector"], ["YOLO", "you only look once"]
    assert gives_an_example([abstract], one, other) == gives_an_example([abstract], other, one) == expected
