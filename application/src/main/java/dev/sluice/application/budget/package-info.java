/** Holding calls to a budget, and counting in this process where the shared count fails. */
@NullMarked
package dev.sluice.application.budget;

import org.jspecify.annotations.NullMarked;
