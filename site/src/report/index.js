// The teachers' page. Its code is loaded only there.

export function initialiseClassReport() {
  const element = document.querySelector(".pl-class-report");
  if (element) import("./panel.js").then(({ ReportPanel }) => new ReportPanel(element));
}
