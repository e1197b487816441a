/** What a signed-in person may see and decide in the console. The pages check nothing themselves. */
@NullMarked
package dev.sluice.application.console;

import org.jspecify.annotations.NullMarked;
