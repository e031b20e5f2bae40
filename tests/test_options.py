import pytest

from wordtide.cli import app
from wordtide.errors import SettingError
from wordtide.options import RECIPES, flags, intake_from, plan_from
from wordtide.settings import Intake, Plan, Training


@pytest.mark.parametrize("recipe", RECIPES)
def test_the_flags_of_a_recipe_give_its_settings_back(recipe):
    def parsed(command, settings):
        return app.parse_args([command, "STUDY", *flags(settings)], exit_on_error=False)[1].kwargs

    plan, intake = plan_from(Plan(), recipe, {}), intake_from(Intake(), recipe, {})
    assert plan_from(Plan(), None, parsed("train", plan)) == plan
    assert intake_from(Intake(), None, parsed("add", intake)) == intake


def test_a_shortest_n_gram_asks_for_a_longest():
    with pytest.raises(SettingError, match="--minn 3 --maxn 6"):
        Training(minn=3)
