// Doxygen adds the generated facts after an operator's text, but they belong beside its formula.
document.addEventListener("DOMContentLoaded", () => {
    const facts = document.querySelector(".at-a-glance");
    const rules = document.querySelector(".contents > p:has(.clause), .contents > dl.section");
    if (facts && rules) {
        rules.before(facts);
    }
});

// From the frame of the search results.
window.addEventListener("message", (event) => {
    if (event.data === "close search") {
        searchBox.CloseResultsWindow();
    } else if (event.data === "focus search") {
        document.getElementById("MSearchField").focus();
    }
});
