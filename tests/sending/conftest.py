from files.conftest import folder as folder
