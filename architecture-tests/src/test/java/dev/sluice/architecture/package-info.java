/** Rules that keep the modules in shape, each shown able to fail. */
@NullMarked
package dev.sluice.architecture;

import org.jspecify.annotations.NullMarked;
