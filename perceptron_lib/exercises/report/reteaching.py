"""What the class report calls each of the course's misconceptions, and the figure to reteach it with.

A figure is "page#id", as on the website. One that the course lacks gives way to the exercise's own figure.
"""

MODEL = "01_model#model-1"
CRITERION = "02_criterion#criterion-1"
TRAINING = "03_update_rule#training-1"
TRAINING_FROM_ZERO = "03_update_rule#training-2"
UPDATE = "04_one_step#one_step-1"
NEGATIVE_UPDATE = "04_one_step#one_step-2"
SIGNED_SCORE = "04_one_step#one_step-3"
BIAS_UPDATE = "04_one_step#one_step-4"
BROKEN_POINTS = "04_one_step#one_step-5"
PROOF = "05_convergence#proof-1"
BOUND = "05_convergence#bound-1"
XOR = "06_xor#xor-1"
NETWORK = "07_mlp#mlp-1"
AVERAGING = "08_noisy_data#noise-1"
OVERFITTING = "09_features_and_kernels#kernel-2"
MULTICLASS = "12_many_classes_and_sequences#digits-1"
OWN_FIGURE = ""  # that of the exercise

# The figure of an exercise is the last one above it in its lesson, unless it is listed here.
EXERCISE_FIGURES = {
    "04-by-hand": SIGNED_SCORE,
    "04-huge-step": UPDATE,
    "04-how-many": SIGNED_SCORE,
    "05-by-hand": PROOF,
    "05-sliders": BOUND,
    "05-proof-step": PROOF,
    "05-bound": PROOF,
    "06-capped": XOR,
    "06-outcome": XOR,
    "07-by-hand": NETWORK,
    "07-backprop": NETWORK,
    "08-vote": AVERAGING,
    "08-average": AVERAGING,
    "12-update": MULTICLASS,
    "13-too-good": OVERFITTING,
}

# Titles by name, grouped by figure. The report counts misconceptions with the same title together.
_TITLES_BY_FIGURE = {
    MODEL: {
        "bias-last": "Putting the bias last",
        "full-length": "Including the bias in the norm of a distance",
        "no-root": "Dividing by the squared norm",
        "not-normalised": "Taking a score for a distance",
        "not-the-worst": "Not taking the minimum for the margin",
        "sign-for-score": "Using the prediction in place of the score",
        "swapped-classes": "Swapping the two classes",
        "unsigned": "Losing the sign of a distance",
        "wrong-side": "Pointing the weight vector into the wrong region",
    },
    CRITERION: {
        "all-points": "Summing the criterion over all points",
        "as-distances": "Summing distances in the criterion",
        "count": "Taking the error count for the criterion",
    },
    TRAINING: {
        "always-updates": "Updating on correctly classified points",
        "batch": "Updating in a batch",
        "counter-not-reset": "Not resetting the mistake count",
        "one-update": "Ending the epoch at its first mistake",
        "per-epoch": "Listing the weights once an epoch",
        "repeats-update": "Repeating the update within one visit",
        "reversed-test": "Reversing the mistake test",
        "stops-when-right": "Declaring convergence an epoch early",
        "test-per-weight": "Repeating the mistake test for each weight",
        "weights-reset": "Resetting the weights in every epoch",
    },
    TRAINING_FROM_ZERO: {
        "strict": "Treating a tie as correctly classified",
        "tie-predicted": "Using another book's tie rule",
        "tie-rule": "Using another book's tie rule",
        "wrong-start": "Not initialising the weights to zero",
    },
    UPDATE: {
        "delta-rule": "Using the delta rule",
        "double-step": "Doubling the step",
        "flipped-sign": "Subtracting the update",
        "no-eta": "Leaving out the learning rate",
        "no-update": "Not updating on a mistake",
        "overwrites": "Replacing the weights with the step",
    },
    NEGATIVE_UPDATE: {
        "no-target": "Leaving out the target",
        "targets-converted-twice": "Converting the targets twice",
        "zero-one": "Using 0 and 1 in place of −1 and +1",
    },
    SIGNED_SCORE: {
        "already-right": "Counting updates for a correctly classified point",
        "at-most-once": "Assuming that one update corrects a point",
        "before-update": "Using the weights from before the update",
        "signed-for-score": "Giving the signed score in place of the score",
        "unsquared-length": "Not squaring the norm of φ",
    },
    BIAS_UPDATE: {
        "bias-backwards": "Updating the bias as a threshold",
        "bias-per-feature": "Updating the bias once for each feature",
        "bias-twice": "Counting the bias twice",
        "no-bias": "Forgetting the bias",
    },
    BROKEN_POINTS: {"one-epoch": "Stopping after one epoch"},
    PROOF: {
        "cross-term-factor": "Losing a factor in ‖w + ηtφ‖²",
        "cross-term-sign": "Reversing the sign of the cross term",
        "dropped-cross-term": "Dropping the cross term",
        "final-margin": "Taking the final margin for γ",
        "no-leading-one": "Measuring R and γ without the leading 1",
        "squared-radius": "Taking R² for R",
    },
    BOUND: {"unsquared-bound": "Not squaring R/γ"},
    XOR: {
        "cap-as-verdict": "Drawing a conclusion from the epoch limit",
        "clean-as-cycle": "Taking convergence for a cycle",
        "last-epoch-only": "Looking only for cycles of one epoch",
        "missed-crossing": "Missing that the convex hulls intersect",
        "missed-separator": "Missing a separating hyperplane",
        "start-not-seen": "Missing a cycle through the initial weights",
        "stops-on-repeat": "Taking unchanged weights for convergence",
    },
    OWN_FIGURE: {
        # Programming
        "epoch-count": "Running the wrong number of epochs",
        "first-point": "Using only the first point",
        "for-lists": "Treating an array as a list",
        "last-point": "Using only the last point",
        "mean": "Taking the mean in place of the sum",
        "missing-copy": "Storing the weights without a copy",
        "mutates": "Modifying an argument",
        "wrong-axis": "Reducing along the wrong axis",
        # Backpropagation
        "activated-twice": "Applying the activation function twice",
        "no-derivative": "Leaving out the activation function's derivative",
        "no-output-weight": "Leaving out the output weight",
        "output-delta": "Stopping at the output's δ",
        "output-derivative": "Taking the derivative at the output score",
        "shifted-weights": "Indexing the output weights from the bias",
        "sigmoid-sign": "Reversing a sign inside the sigmoid",
        "slope-of-b": "Writing the derivative in terms of the score",
        "squared-error": "Differentiating the squared error",
        "step-not-gradient": "Giving the descent direction for the gradient",
        "v-first": "Updating the output weights before backpropagating",
        "wrong-activation": "Using the wrong activation function",
        "wrong-derivative": "Using another activation function's derivative",
        # Voting and averaging
        "average-before": "Averaging the weights before each visit",
        "average-by-signs": "Averaging the signs of the scores",
        "average-over-updates": "Averaging over updates in place of visits",
        "average-with-start": "Including the initial weights in the average",
        "last-left-out": "Leaving the last visits out of the average",
        "negated": "Negating the averaged weights",
        "not-averaged": "Returning the last weights in place of the average",
        "not-divided": "Not dividing the sum of the weights",
        "score-for-sign": "Giving the score in place of the prediction",
        "vote-by-scores": "Voting with scores in place of signs",
        # Kernels, losses and sparse examples
        "kernel-sign": "Losing the minus sign of the RBF kernel",
        "no-alpha": "Leaving out the dual coefficients α",
        "no-constant": "Leaving out the kernel's constant",
        "no-half": "Not halving the RBF kernel's exponent",
        "unsquared-distance": "Not squaring the RBF kernel's distance",
        "unsquared-kernel": "Not squaring the polynomial kernel",
        "only-mistakes": "Giving only misclassified points a hinge loss",
        "perceptron-loss": "Taking the perceptron criterion for the hinge loss",
        "unclipped": "Letting the hinge loss go negative",
        "no-values": "Ignoring the values of sparse features",
        "off-by-one": "Indexing sparse features from the bias",
        # Many classes and sequences
        "all-rivals": "Penalising every class that scores too high",
        "greedy": "Tagging greedily",
        "last-only": "Updating only one class",
        "masked-with-zero": "Masking the true class with a score of 0",
        "no-transitions": "Leaving out the transition scores",
        "not-the-best-rival": "Not penalising the highest-scoring incorrect class",
        "tie-argmax": "Letting argmax break a tie",
        # Scaling
        "by-variance": "Dividing by the variance",
        "leak": "Scaling with the test set's statistics",
        "min-max": "Taking min-max scaling for standardisation",
        "sample-deviation": "Using the sample standard deviation",
        "whole-table": "Scaling all columns alike",
        "wrong-rows": "Scaling the wrong rows",
    },
}
TITLES_AND_FIGURES = {
    name: (title, figure) for figure, titles in _TITLES_BY_FIGURE.items() for name, title in titles.items()
}
# In these questions, the name means a different mistake.
_CRITERION_SIGN = ("Losing the criterion's minus sign", CRITERION)
EXCEPTIONS = {
    ("exercise:02-by-hand", "flipped-sign"): _CRITERION_SIGN,
    ("exercise:02-criterion", "flipped-sign"): _CRITERION_SIGN,
    ("practice:criterion", "flipped-sign"): _CRITERION_SIGN,
    ("exercise:10-hinge", "flipped-sign"): ("Reversing the sign in the hinge loss", OWN_FIGURE),
    ("exercise:03-fit", "last-point"): ("Testing convergence on the last point alone", TRAINING),
}


def get_title_and_figure(subject: str, name: str) -> tuple[str, str]:
    """Return the title and figure of the misconception `name` in `subject`. A new name is its own title."""
    default = (name[:1].upper() + name[1:].replace("-", " "), OWN_FIGURE)
    return EXCEPTIONS.get((subject, name)) or TITLES_AND_FIGURES.get(name, default)
