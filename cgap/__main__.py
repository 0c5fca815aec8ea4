from cgap.cli import main

main()
