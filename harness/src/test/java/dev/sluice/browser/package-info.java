/** The console in a real browser, with a real provider. */
@NullMarked
package dev.sluice.browser;

import org.jspecify.annotations.NullMarked;
