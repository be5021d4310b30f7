"""Properties of sharing out, on seeded random teams."""

from collections import Counter
from copy import deepcopy
from itertools import combinations, product
from random import Random

import pytest

from eventmine.curation.team.sharing import Vacancy, share, trim

TEAM = ["Ana", "Ben", "Cleo", "Dev", "Eve"]


def random_vacancies(random, count, curators):
    vacancies = []
    for number in range(count):
        roles = {curator: random.choice("...sbxx") for curator in [*curators, "Gone"]}
        sharers, busy, barred = ({name for name in roles if roles[name] == role} for role in "sbx")
        vacancies.append(Vacancy(f"d{number}", random.randint(0, 3), sharers, frozenset(busy), frozenset(barred)))
    return vacancies


def loads(vacancies, curators):
    return [sum(curator in vacancy.sharers | vacancy.busy for vacancy in vacancies) for curator in curators]


def places(vacancies):
    return {(vacancy.key, curator) for vacancy in vacancies for curator in vacancy.sharers}


def shared(count, needed, curators, seed=0):
    vacancies = [Vacancy(f"d{number}", needed) for number in range(count)]
    share(vacancies, curators, seed)
    return vacancies


def test_every_place_is_filled_that_can_be_and_nobody_gets_a_document_twice():
    for seed in range(200):
        random = Random(seed)
        curators = TEAM[: random.randint(1, 5)]
        vacancies = random_vacancies(random, random.randint(0, 40), curators)
        shuffled = random.sample(deepcopy(vacancies), len(vacancies))
        share(vacancies, curators, seed)
        for vacancy in vacancies:
            able = set(curators) - vacancy.busy - vacancy.barred
            assert vacancy.sharers <= able and len(vacancy.sharers) == min(vacancy.places, len(able))

        first = places(vacancies)
        share(shuffled, curators[::-1], seed)
        assert places(shuffled) == first
        share(vacancies, curators, seed + 1)
        assert places(vacancies) == first


def test_no_other_sharing_is_more_even():
    for seed in range(300):
        random = Random(seed)
        curators = TEAM[: random.randint(2, 4)]
        vacancies = random_vacancies(random, 6, curators)
        share(vacancies, curators, seed)

        ways = []
        for vacancy in vacancies:
            able = sorted(set(curators) - vacancy.busy - vacancy.barred)
            ways.append([(*chosen, *vacancy.busy) for chosen in combinations(able, len(vacancy.sharers))])
        tallies = (Counter(sum(way, ())) for way in product(*ways))
        best = min(sum(tally[curator] ** 2 for curator in curators) for tally in tallies)
        assert sum(load**2 for load in loads(vacancies, curators)) == best, seed


def test_the_seed_decides_and_every_pair_has_documents_in_common():
    vacancies = shared(600, 2, TEAM[:4])
    assert loads(vacancies, TEAM[:4]) == [300] * 4
    pairs = Counter(frozenset(vacancy.sharers) for vacancy in vacancies)
    assert len(pairs) == 6 and min(pairs.values()) > 60
    assert places(vacancies) == places(shared(600, 2, TEAM[:4])) != places(shared(600, 2, TEAM[:4], seed=1))


@pytest.mark.parametrize("seed", range(5))
def test_newcomers_leavers_and_new_documents_move_no_more_than_they_must(seed):
    vacancies = shared(60, 2, TEAM[:3], seed)
    before = places(vacancies)
    vacancies += [Vacancy(f"later{number}", 2) for number in range(12)]
    share(vacancies, TEAM[:3], seed)
    assert before <= places(vacancies) and loads(vacancies, TEAM[:3]) == [48] * 3

    before = places(vacancies)
    share(vacancies, TEAM[:4], seed)
    assert {curator for _, curator in places(vacancies) - before} == {"Dev"}
    assert loads(vacancies, TEAM[:4]) == [36] * 4

    before = places(vacancies)
    share(vacancies, TEAM[1:4], seed)
    assert {curator for _, curator in before - places(vacancies)} == {"Ana"}
    assert loads(vacancies, TEAM[1:4]) == [48] * 3


def test_fewer_places_are_taken_from_the_busiest():
    vacancies = shared(90, 2, TEAM[:3])
    for vacancy in vacancies:
        vacancy.places = 1
    before = places(vacancies)
    trim(vacancies)
    assert places(vacancies) < before and all(28 <= load <= 32 for load in loads(vacancies, TEAM[:3]))
