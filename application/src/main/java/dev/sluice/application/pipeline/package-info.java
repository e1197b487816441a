/** The one path that every call takes, and the only code that approves a request or calls a store. */
@NullMarked
package dev.sluice.application.pipeline;

import org.jspecify.annotations.NullMarked;
