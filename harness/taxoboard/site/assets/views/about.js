"use strict";
// Nothing to draw, but the menu still keeps the view.

Page.start(() => {});
