// The entry point of every page. Each feature does nothing on a page without its elements.

import { initialiseCells } from "./cells/index.js";
import { initialiseExercises } from "./exercises/index.js";
import { initialiseFigures } from "./figures/index.js";
import { initialiseFrontPage } from "./front-page/progress.js";
import { initialiseNavigation } from "./layout/navigation.js";
import { initialiseSearch } from "./layout/search.js";
import { initialiseOffline } from "./offline.js";
import { initialisePractice } from "./practice/page.js";
import { initialisePredictions } from "./predictions/index.js";
import { getPython } from "./python.js";
import { initialiseClassReport } from "./report/index.js";
import { initialiseSlides } from "./slides.js";
import { initialiseTheme } from "./theme.js";
import { initialiseWork } from "./work/panel.js";

// Loading Python takes longest, so a lesson starts it before its figures are mounted.
if (document.querySelector("#content > .pl-page")) getPython();
initialiseTheme();
initialiseNavigation();
initialiseSearch();
initialiseFrontPage();
initialiseSlides();
initialisePredictions();
initialiseCells();
initialiseExercises();
initialiseFigures();
initialiseOffline();
initialiseWork();
initialisePractice();
initialiseClassReport();
