"""How often the intervals of `cgap crossplay` hold the truth about a population of seeds."""

from seed_populations import BEYOND_REACH, POPULATIONS

N_STUDIES = 4000


def main():
    print(f"{'':44}{'seeds':>6}{'self-play':>12}{'cross-play':>12}{'difference':>12}")
    for populations in (POPULATIONS, BEYOND_REACH):
        for name, population in populations.items():
            for n_seeds in (5, 10):
                shares = population.coverage(n_seeds, N_STUDIES, seed=2024)
                print(f"{name:44}{n_seeds:6}" + "".join(f"{share:12.1%}" for share in shares))
        if populations is POPULATIONS:
            print("Where most seeds find one code, the intervals are too narrow:")


if __name__ == "__main__":
    main()
