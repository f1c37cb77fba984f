from .form import Form as Form
from .form import load_form as load_form
from .reader import FormReader as FormReader
