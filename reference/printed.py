"""Every figure that the chapter prints, as it prints it, under the expression that computes it.

An expression may use its assignment's answers and whatever its lesson's set-up cell defines.
Tables are written row by row. Each figure is compared to the decimals that it shows.
"""

_DIE = "DiscreteProbabilitySpace([1, 2, 3, 4, 5, 6], [1 / 6] * 6)"
_FLIPS = "np.random.default_rng(42).binomial(1, 0.6, 10000)"
_SHOWN = "[9, 99, 999, 9999]"  # flips 10, 100, 1000 and 10000

AXIOMS = {
    "p_even, p_above_four, p_odd, p_even + p_odd": "0.5000 0.3333 0.5000 1.0000",
    "inclusion_exclusion(4 / 6, 4 / 6, 2 / 6)": "1.0000",
    f"{_DIE}.prob({{1, 2, 3, 4}} | {{3, 4, 5, 6}})": "1.0000",
    "dutch_book_payoffs(0.6, 0.5, 0.9)": "-0.20 -0.20 -0.20",
    f"running_frequency({_FLIPS})[{_SHOWN}]": "0.400000 0.600000 0.603000 0.604800",
    f"frequency_error({_FLIPS}, 0.6)[{_SHOWN}]": "0.200000 0.000000 0.003000 0.004800",
    "[standard_error(0.6, 10**i) for i in (1, 2, 3, 4)]": "0.154919 0.048990 0.015492 0.004899",
    "positive_rate(0.01, 0.95, 0.90)": "0.1085",
    "disease_posterior(0.01, 0.95, 0.90)": "0.0876",
    "bayes_factor(0.95, 0.90)": "9.50",
    "odds(0.01)": "0.0101",
    "posterior_odds(0.01, bayes_factor(0.95, 0.90))": "0.0960",
}

INTERVALS = {
    "season_totals(season, 'Stephen Curry')": "299 324",
    "estimate(299, 324)[0]": "0.923",
    "early_counts(curry, 30)": "34 36",
    "estimate(34, 36)": "0.9444 0.0382",
    "wald_interval(34, 36)": "0.8696 1.0000",
    "wilson_interval(34, 36)": "0.8186 0.9846",
    "clopper_pearson_interval(34, 36)": "0.8134 0.9932",
    "curry_posterior": "35 3",
    "beta_summary(*curry_posterior)": "0.9211 0.9444 0.0432",
    "curry_credible": "0.8181 0.9830",
    "curry_prob_elite": "0.7297",
    "estimate(14, 20)[0]": "0.7000",
    "coin_normal_ci": "0.4992 0.9008",
    "coin_exact_ci": "0.4572 0.8811",
    "coin_posterior": "15 7",
    "coin_mean": "0.6818",
    "coin_credible": "0.4782 0.8541",
    "coin_prob_above_half": "0.9608",
    "z_test(14, 20, 0.5)[0]": "1.7889",
    "coin_p_value": "0.0368",
}

UPDATING = {
    "curry.set_index('game').loc[[1, 3, 6, 20, 74], ['cum_ft', 'cum_fta']].to_numpy()": """
          7   7
         19  19
         34  36
        128 137
        299 324""",
    "update(1, 1, 7, 7)": "8 1",
    "checkpoint_table(curry, [1, 3, 6, 20, 74]).to_numpy()": """
          8  1 0.8889 0.0994 0.631 0.997
         20  1 0.9524 0.0454 0.832 0.999
         35  3 0.9211 0.0432 0.818 0.983
        129 10 0.9281 0.0218 0.880 0.965
        300 26 0.9202 0.0150 0.889 0.947""",
    "shuffled_posteriors(curry, np.random.default_rng(0))[-1]": "300 26",
    "update(1, 1, 299, 324)": "300 26",
    "career_prior(*career.loc['Stephen Curry'], *curry[['ft', 'fta']].sum())": "3937 384",
    "[prior_mean(*prior) for prior in four_priors.values()]": "0.50 0.50 0.78 0.9111",
    "sensitivity_table(four_priors, 34, 36).to_numpy()": """
           2 0.947 0.9211 0.0432 0.730
           1 0.973 0.9324 0.0407 0.809
          36 0.500 0.8611 0.0405 0.169
        4321 0.008 0.9114 0.0043 0.995""",
    "sensitivity_table(four_priors, 299, 324).to_numpy()": """
           2 0.994 0.9202 0.0150 0.906
           1 0.997 0.9215 0.0149 0.919
          36 0.900 0.9083 0.0152 0.720
        4321 0.070 0.9119 0.0042 0.997""",
    "opening_weight": "0.0016",
    "opening_mean": "0.9113",
}

LIKELIHOOD = {
    "binomial_likelihood(0.5, 3, 10) * 2**10": "120",
    "negative_binomial_likelihood(0.5, 3, 10) * 2**10": "36",
    "grid_mle(p_grid, binomial_likelihood(p_grid, 3, 10))": "0.300",
    "grid_mle(p_grid, negative_binomial_likelihood(p_grid, 3, 10))": "0.300",
    "design_constant(3, 10)": "3.333",
    "design_posterior": "4 8",
}
