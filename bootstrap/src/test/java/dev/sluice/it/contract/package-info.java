/** What every engine must do alike. */
@NullMarked
package dev.sluice.it.contract;

import org.jspecify.annotations.NullMarked;
