"""`bifold fluid` against Martin and Moyce's measurements of a dam break, from BIFOLD_TEST_DATA."""

from support.programs import script


def test_a_column_ten_particles_across_follows_the_measured_front(real_data, bifold):
    measurements = real_data("dambreak/martin_moyce_table2_front.csv")
    # The run is just long enough for the last measurement.
    bifold.subcommand("fluid").run("dam-break --particles 2000 --time 0.171 --front front.csv")
    # The script fails if the front is ever more than 10% off.
    print(script("tools/dev/plot_front.py").run("", measurements, "front.csv").stdout)
