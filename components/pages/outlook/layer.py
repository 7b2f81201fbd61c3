"""The map's Wave chance layer."""

from ...charts.map_layer import Layer
from ...charts.outlook.wave_layer import wave_layer
from ...methods.outlook import OUTLOOK
from ..view import View


def layer(view: View) -> Layer:
    return wave_layer(view.if_ready(OUTLOOK.job(view.query)), view.analysis)
