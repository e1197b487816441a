/** What the pipeline and the stores lend each other during a call. */
@NullMarked
package dev.sluice.application.port;

import org.jspecify.annotations.NullMarked;
