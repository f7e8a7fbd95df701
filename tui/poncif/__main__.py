from poncif.cli import main

main(prog_name="poncif")
