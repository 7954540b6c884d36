"""The IMS schemas, which may not be redistributed. They are used if they lie beside the checkout."""

from functools import cache
from pathlib import Path

import pytest
from lms.platforms import unpack
from lxml import etree

FOLDER = Path(__file__).parents[3] / "shared" / "lms" / "xsd"
needed = pytest.mark.skipif(not FOLDER.is_dir(), reason="the IMS schemas are not beside the checkout")
_BY_ROOT = {
    "manifest": "imscp_v1p1.xsd",
    "questestinterop": "qti12/ims_qtiasiv1p2.xsd",
    "assessmentItem": "qtiv2p1/imsqti_v2p1.xsd",
    "assessmentTest": "qtiv2p1/imsqti_v2p1.xsd",
}


@cache
def _schema(name):
    return etree.XMLSchema(etree.parse(str(FOLDER / name), etree.XMLParser(no_network=True)))


def violations(package):
    found = []
    for name, data in unpack(package).items():
        if name.endswith(".xml") and not name.endswith("assessment_meta.xml"):
            root = etree.fromstring(data.replace(b"xsd/imsccv1p1/imscp_v1p1", b"xsd/imscp_v1p1"))
            schema = _schema(_BY_ROOT[etree.QName(root).localname])
            if not schema.validate(root):
                found += [error.message for error in schema.error_log]
    return found
