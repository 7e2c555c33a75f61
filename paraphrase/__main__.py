from paraphrase.cli import main

main()
