@python "%~dp0make.py" %*
