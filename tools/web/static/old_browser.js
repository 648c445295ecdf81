// Tells a browser that it is too old. This one file keeps to the JavaScript that all of them read.

(function () {
  var css = window.CSS && CSS.supports;
  var recent = css && CSS.supports("selector(:has(a))") && CSS.supports("height", "1dvh");
  if (!recent || !window.HTMLDialogElement) document.getElementById("old-browser").hidden = false;
})();
