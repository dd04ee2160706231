import type { Metadata } from "next";
import { CopilotProvider } from "vitrine/react";
import "./globals.css";
import "vitrine/styles.css";

export const metadata: Metadata = { title: "Vitrine in Next.js", icons: "data:," };

export default function RootLayout({ children }: LayoutProps<"/">) {
  return (
    <html lang="en">
      <body className="h-dvh">
        <CopilotProvider runtimeUrl="/api/copilot">{children}</CopilotProvider>
      </body>
    </html>
  );
}
