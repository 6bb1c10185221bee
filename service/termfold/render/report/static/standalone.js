import { startReport } from "./report.js";

startReport(document.querySelector(".report")).then(({ headline }) => {
  document.title = `${headline} · termfold`; // a report that was saved from the page may open at another strategy
});
