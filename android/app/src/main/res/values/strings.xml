<resources>
    <string name="title">Reprise</string>
</resources>
