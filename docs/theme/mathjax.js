// The site holds only the part of MathJax that draws formulas, and not what its menu offers.
MathJax.Hub.Config({showMathMenu: false, messageStyle: "none"});
